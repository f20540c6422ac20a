/** A copy to keep. A slice of a string would keep the whole of that string in memory. */
export function detached(text: string): string {
  // Jest's jsdom environment has no structuredClone.
  return JSON.parse(JSON.stringify(text));
}
