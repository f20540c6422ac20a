import { isNumber, LosslessNumber } from 'lossless-json';
import { type Document, isPair, isScalar, type Node, type Scalar, visit } from 'yaml';
import { quoted } from '../input/printable.ts';

const MAX_DEPTH = 100;
const MAX_EXPANDED_SIZE = 4 * 1024 * 1024;

type Refuse = (message: string, node?: Node) => never;

/** A document's values as their author wrote them, where YAML on its own would change or drop them. */
export function valuesAsWritten(document: Document, refuse: Refuse): unknown {
  const anchors = new Set<string | undefined>();
  const enter = (node: Node, ancestors: readonly unknown[]): void => {
    // A level of a mapping is two ancestors: the mapping and the pair.
    if (ancestors.length > 2 * MAX_DEPTH) refuse('this is nested too deeply.', node);
    anchors.add(node.anchor);
  };
  visit(document, {
    Map(_key, map, ancestors) {
      enter(map, ancestors);
      const names = new Set<unknown>();
      for (const { key } of map.items) {
        if (!isScalar(key)) refuse('a field name must be plain text.', map);
        if (names.has(key.source)) refuse(`${quoted(key.source)} is given twice. Keep one.`, key);
        names.add(key.source);
      }
    },
    Seq: (_key, list, ancestors) => enter(list, ancestors),
    Alias(_key, alias) {
      if (!anchors.has(alias.source)) refuse(`a value that starts with * must be quoted: "*${alias.source}".`, alias);
    },
    Scalar(key, scalar, ancestors) {
      enter(scalar, ancestors);
      const fields = ancestors.filter(isPair).map((pair) => String(pair.key));
      keepAsWritten(scalar, key === 'key' ? [] : fields, refuse);
    },
  });
  const value = document.toJS({ maxAliasCount: 1000 });
  if (expandedSize(value, 0, MAX_EXPANDED_SIZE) > MAX_EXPANDED_SIZE) refuse('its aliases expand too far. Use fewer.');
  return value;
}

function keepAsWritten(scalar: Scalar, fields: string[], refuse: Refuse): void {
  const { value, source = '', comment } = scalar;
  if (scalar.type !== 'PLAIN') return;
  if (typeof value === 'string' && /^\d/.test(comment ?? '')) {
    refuse(
      `YAML takes #${comment?.split(/\s/, 1)} for a comment. Quote the whole value, or put a space after the #.`,
      scalar,
    );
  }
  if (typeof value !== 'number' || String(value) === source) return;
  // 12.40 in a body stays that JSON number. 0742 is none, and an id such as 1e3 was never meant as one.
  const isInBody = fields.some((field) => field.toLowerCase() === 'body');
  const staysNumber = isInBody && isNumber(source) && fields.at(-1) !== 'external_transaction_id';
  scalar.value = staysNumber ? new LosslessNumber(source) : source;
}

/** Stops counting once past `budget`, which also ends an alias that contains itself. */
function expandedSize(value: unknown, depth: number, budget: number): number {
  if (typeof value !== 'object' || value === null) return String(value).length + 1;
  if (depth > 2 * MAX_DEPTH) return Number.POSITIVE_INFINITY;
  let size = 1;
  for (const [name, member] of Object.entries(value)) {
    size += name.length + expandedSize(member, depth + 1, budget - size);
    if (size > budget) break;
  }
  return size;
}
