/** Marks a part of the Merchant API's description with the fact or assumption of docs/fidelity.md that it rests on. */
export function basis(id: string, text = ''): { description: string; 'x-assumed'?: string; 'x-documented'?: string } {
  const description = `${text} (${labelOf(id)})`.trim();
  return id.startsWith('A') ? { description, 'x-assumed': id } : { description, 'x-documented': id };
}

export function labelOf(id: string): string {
  return `${id.startsWith('A') ? 'assumed' : 'documented'}: ${id}`;
}
