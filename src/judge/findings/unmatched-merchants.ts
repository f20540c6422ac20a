import { quoted } from '../../base/input/printable.ts';
import { Merchants, type MerchantUse } from '../../noryo/engine/merchants.ts';
import { someRows } from './phrases.ts';

/** Names the merchants that never matched, or is null. The built-in engine answers in their place, which hides a wrong `match`. */
export function unmatchedNote(use: MerchantUse | undefined): string | null {
  if (!use || use.used.size + use.missed.size === 0) return null;
  const unused = use.merchants.entries.filter((entry) => !use.used.has(entry));
  if (unused.length === 0) return null;
  const widened = new Merchants(
    use.missed.size === 0 ? [] : unused.map(({ match }) => ({ match: `*${match}*`, name: match })),
  );
  const [near] = [...use.missed].flatMap((descriptor) => {
    const match = widened.find(descriptor)?.name;
    return match === undefined ? [] : { match, descriptor };
  });
  const names = [...new Set([...(near ? [near.match] : []), ...unused.map(({ match }) => match)])];
  const hint =
    near &&
    ` A match must cover the whole descriptor: for ${quoted(near.descriptor)}, write ${quoted(`*${near.match}*`.replace(/\*+/g, '*'))}.`;
  return `Of your merchants, ${someRows(names)} never matched.${hint ?? ''}`;
}
