import { visible } from './text.ts';

type Texts = (string | null)[];

const TERM = /(!?)(?:"([^"]*)",?|"?(\S+))/g;

/**
 * The items that fit every term of the filter, in any case. A word is looked for whole if any item has it whole, so that
 * `tx-7` does not find `tx-70`. Quotes match a whole value, and `!` leaves out.
 */
export function filtered<Item>(items: Item[], filter: string, textsOf: (item: Item) => Texts): Item[] {
  const terms = [...filter.toLowerCase().matchAll(TERM)].filter(([term]) => term !== '!' && term !== '"');
  if (terms.length === 0) return items;
  const texts = items.map((item) => `\n${textsOf(item).join('\n').toLowerCase()}\n`);
  const tests = terms.map(([, not, exact, word = '']) => {
    const whole = new RegExp(`\\s${word.replace(/\W/g, '\\$&')}[\\s,]`);
    const isWhole = exact === undefined && texts.some((text) => whole.test(text));
    const wanted = exact === undefined ? word : `\n${exact}\n`;
    return (text: string): boolean => (isWhole ? whole.test(text) : text.includes(wanted)) !== (not === '!');
  });
  return items.filter((_, place) => tests.every((holds) => holds(texts[place] as string)));
}

export function nothingMatches(filter: string): string[] {
  return ['', `  Nothing matches /${visible(filter)}. Esc clears the filter.`];
}
