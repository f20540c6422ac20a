// Names what a client says to a server. A label has words of ours, and names from where only a name can stand.
import { type Write, withoutValues } from './step.ts';

const SQL_VERBS =
  'INSERT|UPDATE|DELETE|MERGE|REPLACE|SELECT|WITH|CREATE|ALTER|DROP|TRUNCATE|COPY|CALL|LOCK|SET|SHOW|LISTEN|NOTIFY|BEGIN|START|COMMIT|END|ROLLBACK|SAVEPOINT|RELEASE';
const SQL_VERB = new RegExp(`^[\\s(]*(${SQL_VERBS})\\b`, 'i');
const SQL_READ = /^(SELECT|SHOW|SET|BEGIN|START|COMMIT|END|ROLLBACK)$/;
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
  /^(SET(EX|NX)?|PSETEX|GET(DEL|SET)?|DEL|UNLINK|EXISTS|P?EXPIRE|(IN|DE)CR(BY)?|APPEND|RENAME|WATCH|H(M?SET|SETNX|GET|GETALL|DEL|EXISTS|INCRBY|VALS)|[LR]PUSH|B?[LR]POP|B?RPOPLPUSH|B?LMOVE|L(REM|LEN|RANGE|INDEX|TRIM|SET)|S(ADD|REM|MOVE|POP|ISMEMBER|MEMBERS|CARD)|Z(ADD|REM|CARD|SCORE|INCRBY|RANGE\w*|REV\w+|REMRANGE\w+)|B?ZPOPM(IN|AX)|X(ADD|ACK|DEL|LEN|CLAIM|AUTOCLAIM|PENDING|TRIM)|PUBLISH)$/;
const REDIS_OTHER =
  /^(MULTI|EXEC|EVAL|EVALSHA|FCALL|SCRIPT|AUTH|HELLO|CLIENT|SELECT|INFO|PING|QUIT|SUBSCRIBE|XREAD|XREADGROUP|XGROUP)$/;

export interface Statement extends Write {
  verb: string;
  /** It may change what is stored. */
  isChange: boolean;
}

/** Null if it does not begin as SQL does. */
export function sqlStatement(text: string): Statement | null {
  const sql = text.replace(/^(\s*(\/\*.*?\*\/|--[^\n]*))*/s, '').replace(/\s+/g, ' ');
  const verb = SQL_VERB.exec(sql)?.[1]?.toUpperCase();
  if (!verb) return null;
  const [, action, object] = SQL_OBJECT.exec(sql) ?? [];
  // Before the first quote or comment, nothing can be a value.
  const source = /(?<!DISTINCT) FROM ([a-z_][\w.]{0,79})/i.exec(
    sql
      .replace(/\([^()]*\)/g, '')
      .replace(/["`](\w+)["`]/g, '$1')
      .split(/['"$#]|\/\*|--/, 1)[0] ?? '',
  )?.[1];
  const name = action
    ? `${action.toUpperCase()} ${object?.replace(/["`]/g, '')}`
    : source && verb === 'SELECT'
      ? `SELECT FROM ${source}`
      : verb;
  const shape = text.replace(SQL_COMMENT, ' ').replace(SQL_VALUE, '?').replace(/\s+/g, ' ');
  const kind = withoutValues(shape.split(/\b(?:VALUES|IN) ?\( ?\?/i, 1)[0] ?? '').slice(0, SQL_COMPARED);
  return { verb, isChange: !SQL_READ.test(verb), kind, family: name, label: `\`${name}\`` };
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
  const isScript = /^(EVAL|EVALSHA|FCALL)$/.test(verb);
  const label = REDIS_OTHER.test(verb) ? `\`${verb}\`` : 'a Redis command';
  return { verb, isChange: isScript, kind: isScript ? `${verb} ${first}` : verb, label };
}

/** Null if it is not the start of a request or an answer. */
export function httpMessage(text: string): Write | null {
  const [, status] = /^HTTP\/1\.[01] (\d{3})/.exec(text) ?? [];
  if (status) return { kind: `answer ${status}`, label: `answering a request with ${status}` };
  const [, method, path = ''] = /^(GET|HEAD|POST|PUT|PATCH|DELETE) ([^ ?]*)\S* HTTP\/1/.exec(text) ?? [];
  return method
    ? { kind: `${method} ${withoutValues(path)}`, family: method, label: `\`${method}\` to another server` }
    : null;
}
