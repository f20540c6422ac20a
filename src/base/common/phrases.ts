/** As `a, b and c`. The formatter is not kept at the top level, where it would add 10 ms to every launch. */
export function andList(items: readonly string[]): string {
  return new Intl.ListFormat('en-GB').format(items);
}

export function counted(count: number, noun: string): string {
  return `${count < 1000 ? count : count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** The first few of a list, and then `and 4 more`. */
export function firstFew(items: readonly string[], most: number, separator = ', '): string {
  return items.slice(0, most).join(separator) + (items.length > most ? ` and ${items.length - most} more` : '');
}

/** At most `maxLength` long, with `…` in place of its end. */
export function shortened(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text;
}

/** Of a text that is longer than twice this, only so much of each end. */
export function bothEnds(text: string, endLength: number): string {
  return text.length > 2 * endLength ? `${text.slice(0, endLength)}…${text.slice(-endLength)}` : text;
}
