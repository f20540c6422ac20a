import { isNumber, LosslessNumber } from 'lossless-json';
import { type Document, isMap, isScalar, isSeq, type Node, type Scalar, visit, type YAMLMap } from 'yaml';
import { quoted } from '../../base/input/printable.ts';
import { isMapping } from '../../base/input/schema.ts';

export const MAX_DEPTH = 100;
const MAX_VALUES = 100_000;
const MAX_CHARACTERS = 4 * 1024 * 1024;

export type Refuse = (message: string, offset?: number) => never;

/**
 * A document's values as their author wrote them, where YAML on its own would change or drop them.
 * The library's `toJS` searches the whole document for each alias, and cannot bound what they expand to.
 */
export function valuesAsWritten(document: Document, refuse: Refuse): unknown {
  const targets = aliasTargets(document, refuse);
  let values = 0;
  let characters = 0;

  function read(given: unknown, path: string[]): unknown {
    const node = (targets.get(given) ?? given) as Node | null;
    // This also ends an alias that contains itself.
    if (path.length > MAX_DEPTH) refuse('this is nested too deeply.', node?.range?.[0]);
    values += 1;
    characters += isScalar(node) ? (node.source?.length ?? 0) : 0;
    if (values > MAX_VALUES || characters > MAX_CHARACTERS) refuse('its aliases expand too far. Use fewer.');

    if (isSeq(node)) return node.items.map((item) => read(item, [...path, '']));
    if (isMap(node)) return readMapping(node, path);
    return isScalar(node) ? asWritten(node, path, refuse) : null;
  }

  function readMapping(map: YAMLMap, path: string[]): object {
    const own = new Map<string, unknown>();
    const merged: [string, unknown][] = [];
    for (const { key, value } of map.items) {
      if (!isScalar(key)) return refuse('a field name must be plain text.', map.range?.[0]);
      const name = key.source ?? '';
      characters += name.length;
      if (value === null && map.flow && isInAnswer(path) && map.items.length === 1) {
        refuse(`YAML takes {${name.slice(0, 60)}} for a mapping. Quote it: "{${name.slice(0, 60)}}".`, key.range?.[0]);
      }
      if (own.has(name)) refuse(`${quoted(name)} is given twice. Keep one.`, key.range?.[0]);
      const member = read(value, [...path, name]);
      if (name !== '<<' || key.type !== 'PLAIN') own.set(name, member);
      else {
        const sources = [member].flat();
        if (!sources.every(isMapping)) return refuse('<< takes a mapping, or a list of them.', key.range?.[0]);
        for (const entry of sources.toReversed().flatMap(entriesOf)) merged.push(entry);
      }
    }
    // An object would put names that are numbers first.
    return isInAnswer(path) ? new Map([...merged, ...own]) : Object.fromEntries([...merged, ...own]);
  }
  return read(document.contents, []);
}

/** The sample answers of a wire, in its own file or in a config. */
function isInAnswer(path: string[]): boolean {
  return /^(empty[-_ ]?)?result$/i.test(path[/^wire$/i.test(path[0] ?? '') ? 1 : 0] ?? '');
}

function entriesOf(mapping: object): [string, unknown][] {
  return mapping instanceof Map ? [...mapping] : Object.entries(mapping);
}

/** Each alias with the last node before it that has its anchor. */
function aliasTargets(document: Document, refuse: Refuse): Map<unknown, Node> {
  const anchored = new Map<string | undefined, Node>();
  const targets = new Map<unknown, Node>();
  visit(document, {
    Value: (_key, node) => void anchored.set(node.anchor, node),
    Alias(_key, alias) {
      const hint = `a value that starts with * must be quoted: ${quoted(`*${alias.source}`)}.`;
      targets.set(alias, anchored.get(alias.source) ?? refuse(hint, alias.range?.[0]));
    },
  });
  return targets;
}

function asWritten({ type, value, source = '', comment, range }: Scalar, path: string[], refuse: Refuse): unknown {
  if (type !== 'PLAIN') return value;
  if (typeof value === 'string' && /^\d/.test(comment ?? '')) {
    const taken = comment?.slice(0, 60).split(/\s/, 1);
    refuse(`YAML takes #${taken} for a comment. Quote the whole value, or put a space after the #.`, range?.[0]);
  }
  if (typeof value !== 'number' || String(value) === source) return value;
  // In a body, 12.40 is sent with its zero. 0742 is no JSON number and the id 1e3 is meant as text, so both stay text.
  const isInBody = path.some((field) => /^body$/i.test(field)) && path.at(-1) !== 'external_transaction_id';
  const staysNumber = (isInBody || isInAnswer(path)) && isNumber(source);
  return staysNumber ? new LosslessNumber(source) : source;
}
