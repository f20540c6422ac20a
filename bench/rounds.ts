import { median } from './load.ts';

/** Measures each contender once a round, in an order that reverses every round, so that drift favours none. */
export async function inRounds<Contender>(
  contenders: Record<string, Contender>,
  rounds: number,
  measure: (contender: Contender) => Promise<number>,
): Promise<Record<string, number[]>> {
  const order = Object.entries(contenders);
  const results = Object.fromEntries(order.map(([name]) => [name, [] as number[]]));
  for (let round = 0; round < rounds; round += 1) {
    for (const [name, contender] of order) results[name]?.push(await measure(contender));
    order.reverse();
  }
  return results;
}

export function printMedians(results: Record<string, number[]>, unit: string): void {
  for (const [name, values] of Object.entries(results))
    console.log(`  ${name.padEnd(28)} ${spread(values, 0)} ${unit}`);
}

/** The median of the rounds' own ratios. */
export function printRatio(results: Record<string, number[]>, one: string, other: string): void {
  const ratios = (results[one] ?? []).map((value, round) => value / (results[other]?.[round] ?? Number.NaN));
  console.log(`  ${`${one} / ${other}`.padEnd(28)} ${spread(ratios, 2)}`);
}

export function spread(values: number[], digits: number): string {
  const [middle, low, high] = [median(values), Math.min(...values), Math.max(...values)].map((value) =>
    value.toFixed(digits),
  );
  return `${middle} (${low} to ${high})`;
}
