import { isMapping, mistakesIn } from '../../base/input/schema.ts';
import { type MerchantEntry, Merchants } from '../../noryo/engine/merchants.ts';
import { type FileError, fileError, type Located, MAX_ERRORS } from './file-errors.ts';
import { readCsvItems } from './lists/csv-items.ts';
import { jsonItems } from './lists/json-items.ts';
import { yamlItems } from './lists/yaml-items.ts';
import { MAX_MERCHANTS, MERCHANT_FIELDS, merchantSchema } from './merchant-schema.ts';
import { readText } from './read-text.ts';

const MAX_FILE_MIB = 32;

/** Takes a file's name, or entries that are already validated. */
export function loadMerchants(source: string | MerchantEntry[] | undefined): Merchants | undefined {
  if (source === undefined) return undefined;
  return new Merchants(typeof source === 'string' ? readMerchantsFile(source) : source);
}

function readMerchantsFile(file: string): MerchantEntry[] {
  const entries: MerchantEntry[] = [];
  const errors: FileError[] = [];

  function add({ value, lineOf }: Located): void {
    const { data, error } = merchantSchema.safeParse(withoutNulls(value));
    if (data) entries.push(data);
    for (const { path, message } of error ? mistakesIn(error) : []) {
      if (errors.push({ line: lineOf(path), message }) > MAX_ERRORS) throw fileError(file, errors);
    }
    if (entries.length > MAX_MERCHANTS) {
      throw fileError(file, [{ line: lineOf([]), message: `the file passes ${MAX_MERCHANTS} merchants, the limit.` }]);
    }
  }

  const text = readText(file, MAX_FILE_MIB);
  if (/\.[ct]sv$/i.test(file)) readCsvItems(file, text, MERCHANT_FIELDS, (row) => add(withRefreshesRead(row)));
  else for (const item of (/\.json$/i.test(file) ? jsonItems : yamlItems)(file, text)) add(item);

  if (errors.length > 0) throw fileError(file, errors);
  if (entries.length > 0) return entries;
  throw fileError(file, [{ line: undefined, message: 'it lists no merchants. Add one, with a match and a name.' }]);

  /** A cell cannot nest, so a row gives its refreshes as JSON. */
  function withRefreshesRead(row: Located): Located {
    const { refreshes = 'null', ...others } = row.value as Record<string, string>;
    try {
      return { ...row, value: { ...others, refreshes: JSON.parse(refreshes) ?? undefined } };
    } catch {
      const message = 'refreshes: expected a JSON list in this cell, such as [{"name": "Acme Group"}].';
      if (errors.push({ line: row.lineOf([]), message }) > MAX_ERRORS) throw fileError(file, errors);
      return { ...row, value: others };
    }
  }
}

/** A table that is exported as JSON has a null where its CSV has an empty cell. */
function withoutNulls(entry: unknown): unknown {
  return isMapping(entry) ? Object.fromEntries(Object.entries(entry).filter(([, value]) => value !== null)) : entry;
}
