import { existsSync } from 'node:fs';
import querystring from 'node:querystring';
import { printable } from '../../../base/input/printable.ts';
import type { ProtocolName } from '../trace/protocols.ts';

const KINDS: [scheme: RegExp, protocol: ProtocolName, port: number][] = [
  [/^postg(res(ql)?|is)$/, 'postgres', 5432],
  [/^(mysql2?|mariadb)$/, 'mysql', 3306],
  [/^(redis|valkey)s?$/, 'redis', 6379],
  [/^(py)?amqp$/, 'amqp', 5672],
  [/^(py)?amqps$/, 'amqp', 5671],
  [/^mongodb$/, 'mongodb', 27_017],
];
const URL_PARTS = /^((?:jdbc:|r2dbc:|db\+)?([a-z\d]+)(\+[\w-]+)?:\/\/(?:[^/?#]*@)?)([^/?#;]*)([^?]*)(?:\?(.*))?$/is;
const ADDRESS = /^(?:\[([\da-f:.]+)\]|([^:,]*))(?::(\d+))?$/i;
const CHECKS_NAME = /^\w*(rediss|valkeys|amqps)|[?&](ssl[-_]?mode=verify[-_](full|identity)|(tls|ssl)=true)/i;
const LOOPBACK = /^(localhost|127\.0\.0\.1)$/i;
/** With these, the driver would go to the address that the server gives for itself, or hide its commands. */
const MONGO_DROPPED = /^(replicaSet|directConnection|compressors)=/i;
const POSTGRES_SOCKETS = ['/var/run/postgresql', '/tmp'];

/** A server of the client's own, from a variable that holds its URL. */
export interface Store {
  variable: string;
  protocol: ProtocolName;
  address: { host: string; port: number } | { path: string };
  /** The same URL, but for a relay on this machine. */
  urlFor(port: number): string;
}

/** `problems` has a sentence for each URL that we cannot relay, with its cure. No sentence has any part of a URL. */
export function storesIn(env: Record<string, string>): { stores: Store[]; problems: string[] } {
  const found = Object.entries(env).flatMap(([variable, url]) => storeAt(variable, url.trim(), env) ?? []);
  return {
    stores: found.filter((one) => typeof one !== 'string'),
    problems: found.filter((one) => typeof one === 'string'),
  };
}

function storeAt(variable: string, url: string, env: Record<string, string>): Store | string | null {
  const [, start, scheme = '', driver = '', authority = '', path, query = ''] = URL_PARTS.exec(url) ?? [];
  const [, protocol, usualPort] = KINDS.find(([pattern]) => pattern.test(scheme.toLowerCase())) ?? [];
  if (!protocol) return null;
  const cannot = (why: string): string =>
    `The URL in ${printable(variable)} cannot be relayed, since ${why}. For this check, give one with a single HOST:PORT on this machine.`;
  const options = new URLSearchParams(query);
  const inherited = protocol === 'postgres' ? { ...process.env, ...env } : {};
  const [isOne, bracketed, name, givenPort] = ADDRESS.exec(authority) ?? [];
  if (isOne === undefined || /srv|sentinel|cluster/.test(driver)) return cannot('it stands for several servers');
  if (/socket|unix/.test(driver) || [...options.keys()].some((key) => /socket$|socketPath|^hostaddr/i.test(key)))
    return cannot('it names a socket');
  const host = options.get('host') ?? (querystring.unescape(bracketed ?? name ?? '') || inherited.PGHOST);
  const port = Number(options.get('port') ?? givenPort ?? inherited.PGPORT ?? usualPort);
  if (!(port >= 1 && port <= 65_535)) return cannot('its port is no number from 1 to 65535');
  const checksName = CHECKS_NAME.test(url);
  if (checksName && !LOOPBACK.test(host ?? 'localhost')) return cannot("TLS would check the server's name");
  const folders =
    protocol !== 'postgres' ? [] : host === undefined ? POSTGRES_SOCKETS : host.startsWith('/') ? [host] : [];
  const socket = folders
    .map((folder) => `${folder}/.s.PGSQL.${port}`)
    .find((file) => host !== undefined || existsSync(file));

  const given = query.split('&').filter((option) => option && !/^(host|port)=/.test(option));
  const kept =
    protocol === 'mongodb'
      ? [...given.filter((option) => !MONGO_DROPPED.test(option)), 'directConnection=true']
      : given;
  const rest = kept.length > 0 ? `${path || '/'}?${kept.join('&')}` : path;
  return {
    variable,
    protocol,
    address: socket ? { path: socket } : { host: host ?? 'localhost', port },
    urlFor: (relayPort) => `${start}${checksName ? (host ?? 'localhost') : '127.0.0.1'}:${relayPort}${rest}`,
  };
}
