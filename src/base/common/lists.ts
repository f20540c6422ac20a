/** An item whose name is null is left out. */
export function groupBy<Item>(
  items: Iterable<Item>,
  nameOf: (item: Item) => string | null,
): Map<string, [Item, ...Item[]]> {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const name = nameOf(item);
    if (name === null) continue;
    const group = groups.get(name);
    if (group) group.push(item);
    else groups.set(name, [item]);
  }
  return groups;
}

export function lastOf<Item>(items: readonly [Item, ...Item[]]): Item {
  return items.at(-1) as Item;
}

/** Each item with the one after it. */
export function pairsOf<Item>(items: readonly Item[]): [Item, Item][] {
  return items.slice(1).map((item, index) => [items[index] as Item, item]);
}
