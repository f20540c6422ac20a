import { visible } from './text.ts';

type Texts = (string | null)[];

/** The items that have every word of the filter somewhere in their texts, in any case. */
export function filtered<Item>(items: Item[], filter: string, textsOf: (item: Item) => Texts): Item[] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return items;
  return items.filter((item) => {
    const text = textsOf(item).join('\n').toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

export function nothingMatches(filter: string): string[] {
  return ['', `  Nothing contains "${visible(filter)}". Esc clears the filter.`];
}
