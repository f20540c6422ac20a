import { createHash } from 'node:crypto';

// Names what a client says to a server. A label has words of ours, and names from where only a name can stand.
import { type Write, withoutValues } from './step.ts';

const SQL_VERBS =
  'INSERT|UPDATE|DELETE|MERGE|REPLACE|SELECT|WITH|CREATE|ALTER|DROP|TRUNCATE|COPY|CALL|DO|EXECUTE|PREPARE|DEALLOCATE|DISCARD|LOCK|SET|SHOW|LISTEN|NOTIFY|BEGIN|START|COMMIT|END|ROLLBACK|SAVEPOINT|RELEASE';
const SQL_VERB = new RegExp(`^[\\s(]*(${SQL_VERBS})\\b`, 'i');
const SQL_SESSION = /^(SHOW|SET|LISTEN|PREPARE|DEALLOCATE|DISCARD|BEGIN|START|COMMIT|END|ROLLBACK|SAVEPOINT|RELEASE)$/;
/** What may stand before a bracket in a query that only reads. Any other function may change anything. */
const SQL_HARMLESS =
  /^(count|min|max|sum|avg|coalesce|nullif|least|greatest|now|version|extract|cast|lower|upper|(to|jsonb?|array|string|date|current)_\w+|pg_(?!notify)\w+|in|and|or|not|any|exists|where|when|then|else|from|select|join|lateral|on|using|as|by|over|filter|values)$/i;
const SQL_INNER_CHANGE = /\b(INSERT INTO|DELETE FROM|(?<!FOR |DO |KEY )UPDATE) ([a-z_][\w.]{0,79})/i;
const SQL_OBJECT =
  /^[\s(]*(INSERT (?:OR \w+ |IGNORE )?INTO|REPLACE INTO|MERGE INTO|UPDATE|DELETE FROM|COPY|CREATE (?:UNIQUE )?(?:TABLE|INDEX)|ALTER TABLE|DROP TABLE) (?:IF (?:NOT )?EXISTS |ONLY )?([\w."`]{1,80})/i;
/** A literal, closed or cut short. In MySQL, double quotes may hold one. */
const SQL_VALUE =
  /[ex]?'(?:[^'\\]|\\.|'')*(?:'|\\?$)|(?<==\s?|[(,]\s?)"[^"]*"(?!\s?[.=])|\$(\w*)\$.*?(?:\$\1\$|$)|\$?\b\d[\w.]*|\b(?:true|false|null)\b/gis;
const SQL_COMMENT = /\/\*.*?\*\/|--[^\n]*/gs;
/** Values may make one statement longer than another, and a trace shows only its start. */
const SQL_COMPARED = 120;

/** The commands whose first argument is a key. */
const REDIS_KEYED =
  /^(SET(EX|NX)?|PSETEX|GET(DEL|SET)|DEL|UNLINK|P?EXPIRE|(IN|DE)CR(BY)?|APPEND|RENAME|H(M?SET|SETNX|DEL|INCRBY)|[LR]PUSH|B?[LR]POP|B?RPOPLPUSH|B?LMOVE|L(REM|TRIM|SET)|S(ADD|REM|MOVE|POP)|Z(ADD|REM|INCRBY|REMRANGE\w+)|B?ZPOPM(IN|AX)|X(ADD|ACK|DEL|CLAIM|AUTOCLAIM|TRIM)|PUBLISH)$/;
const REDIS_OTHER = /^(EXEC|FCALL|XREADGROUP|XGROUP)$/;
const REDIS_READS =
  /^(MULTI|EXEC|DISCARD|(UN)?WATCH|SCRIPT|AUTH|HELLO|CLIENT|COMMAND|CONFIG|SELECT|INFO|PING|TIME|QUIT|P?(UN)?SUBSCRIBE|M?GET|EXISTS|TYPE|P?TTL|KEYS|[HSZ]?SCAN|H(M?GET|GETALL|EXISTS|VALS|KEYS|LEN)|L(LEN|RANGE|INDEX|POS)|S(ISMEMBER|MEMBERS|CARD)|Z(CARD|COUNT|SCORE|(REV)?RANGE(BY\w+)?)|X(LEN|PENDING|READ|RANGE|INFO))$/;

export interface Statement extends Write {
  verb: string;
  /** It may change what is stored. */
  isChange: boolean;
}

/** A write that we cannot read is still a step. */
export const UNNAMED: Statement = { verb: '', isChange: true, kind: 'unnamed', label: 'a statement' };

/** Those of one query, which may hold several. */
export function sqlStatements(text: string): Statement[] {
  const blanked = text.replace(new RegExp(`${SQL_COMMENT.source}|${SQL_VALUE.source}`, 'gis'), (hidden) =>
    '?'.repeat(hidden.length),
  );
  const parts = [...blanked.matchAll(/[^;]*[^;\s?][^;]*/g)].map(({ index, 0: { length } }) =>
    text.slice(index, index + length),
  );
  return parts.map(sqlStatement);
}

function sqlStatement(text: string): Statement {
  const sql = text.replace(/^(\s*(\/\*.*?\*\/|--[^\n]*))*/s, '').replace(/\s+/g, ' ');
  const verb = SQL_VERB.exec(sql)?.[1]?.toUpperCase();
  if (!verb) return UNNAMED;
  const shape = text.replace(SQL_COMMENT, ' ').replace(SQL_VALUE, '?').replace(/\s+/g, ' ');
  // Before the first quote or comment, nothing can be a value.
  const opening = (within: string): string =>
    within.replace(/["`](\w+)["`]/g, '$1').split(/['"#]|\$(?!\d)|\/\*|--/, 1)[0] ?? '';
  const source = /(?<!DISTINCT) FROM ([a-z_][\w.]{0,79})/i.exec(opening(sql.replace(/\([^()]*\)/g, '')))?.[1];
  const [, action, object] =
    SQL_OBJECT.exec(sql) ?? (verb === 'WITH' ? SQL_INNER_CHANGE.exec(opening(sql)) : null) ?? [];
  const name = action
    ? `${action.toUpperCase()} ${object?.replace(/["`]/g, '')}`
    : source && verb === 'SELECT'
      ? `SELECT FROM ${source}`
      : verb;
  const kind = withoutValues(shape.split(/\b(?:VALUES|IN) ?\( ?\?/i, 1)[0] ?? '').slice(0, SQL_COMPARED);
  const callsFunction = [...shape.matchAll(/(\w+) ?\(/g)].some(([, word = '']) => !SQL_HARMLESS.test(word));
  const isQuery = verb === 'SELECT' || verb === 'WITH';
  const isChange = isQuery ? callsFunction || /\b(INTO|UPDATE|DELETE)\b/i.test(shape) : !SQL_SESSION.test(verb);
  return { verb, isChange, kind, family: name, label: `\`${name}\`` };
}

/** The commands in a write, as far as it shows them. None if it is not Redis's protocol. */
export function redisCommands(text: string): Statement[] {
  const commands: Statement[] = [];
  const header = /([*$])(\d{1,9})\r\n/y;
  const next = (mark: string): number | null => {
    const [, found, count] = header.exec(text) ?? [];
    return found === mark ? Number(count) : null;
  };
  for (let count = next('*'); count; count = next('*')) {
    const words: string[] = [];
    for (let length = next('$'); length !== null; length = words.length < count ? next('$') : null) {
      words.push(text.slice(header.lastIndex, header.lastIndex + length));
      header.lastIndex += length + 2;
    }
    commands.push(redisCommand(words));
    if (words.length < count) break;
  }
  return commands;
}

/** A key may end in a value, such as a customer's name, so only its first part is shown. */
function redisCommand([typed = '', first = '']: string[]): Statement {
  const verb = typed.toUpperCase();
  if (REDIS_KEYED.test(verb)) {
    const [prefix = ''] = /^[a-z_-]{1,30}:/i.exec(first) ?? [];
    const name = `${verb} ${prefix}*`;
    return { verb, isChange: true, kind: `${verb} ${withoutValues(first)}`, family: name, label: `\`${name}\`` };
  }
  if (verb === 'EVAL' || verb === 'EVALSHA') {
    const script = verb === 'EVAL' ? createHash('sha1').update(first, 'latin1').digest('hex') : first;
    return {
      verb,
      isChange: true,
      kind: `script ${script}`,
      label: `the script \`${script.replace(/[^\da-f]/g, '').slice(0, 6)}\``,
    };
  }
  const label = REDIS_OTHER.test(verb) ? `\`${verb}\`` : 'a Redis command';
  return { verb, isChange: !REDIS_READS.test(verb), kind: verb === 'FCALL' ? `${verb} ${first}` : verb, label };
}

export const ANSWERING = 'answering a request with';

/** Null if it is not the start of a request or an answer. */
export function httpMessage(text: string): Write | null {
  const [, status] = /^HTTP\/1\.[01] (\d{3})/.exec(text) ?? [];
  if (status) return { kind: `answer ${status}`, label: `${ANSWERING} ${status}` };
  const [, method, path = ''] = /^(GET|HEAD|POST|PUT|PATCH|DELETE) ([^ ?]*)\S* HTTP\/1/.exec(text) ?? [];
  return method
    ? {
        kind: `${method} ${withoutValues(/^\/?[^/]*/.exec(path)?.[0] ?? '')}`,
        family: method,
        label: `\`${method}\` to another server`,
      }
    : null;
}
