import { lookup } from 'node:dns/promises';
import { BlockList, isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';
import { InputError } from '../../base/input/input-error.ts';
import { findName } from '../../base/input/names.ts';
import { quoted } from '../../base/input/printable.ts';

/** What stands between `scheme://`, with any user, and the path. It may list several hosts, as MongoDB's does. */
const URL_HOSTS = /:\/\/(?:[^/?#\s]*@)?([^/?#;\s]+)/g;
const HOST_AND_PORT = /^(?:\[([\da-f:.]+)\]|([\p{L}\d_.-]+))(?::(\d{1,5}))?$/iu;

/** With no port, it is any. */
export interface Place {
  host: string;
  port?: number;
}

/** Where the client may connect: this machine, the hosts in the URLs of `--env`, and those of `--reach`. */
export class Reach {
  readonly isAny: boolean;
  readonly places: Place[];
  readonly #loopback = new BlockList();

  constructor(typed: string[], env: Record<string, string>, simulatorHost: string) {
    this.isAny = typed.some((one) => findName(one, ['any']));
    const named = typed.map((one) => {
      const place = placeOf(hostsIn(one)[0] ?? one.trim());
      if (place) return place;
      throw new InputError(`${quoted(one)} is no host. Give one like db.internal or 10.0.0.5:5432, or any.`);
    });
    // The client would reach everything through a proxy of its own.
    const urls = Object.entries(env).flatMap(([name, value]) => (/_proxy$/i.test(name) ? [] : hostsIn(value)));
    const own = Object.values(networkInterfaces()).flatMap((all = []) => all.filter(({ internal }) => !internal));
    const hosts = [
      ...['localhost', '127.0.0.1', '::1', '0.0.0.0', '::', simulatorHost, ...own.map(({ address }) => address)],
      // A port may still be a placeholder.
      ...urls.flatMap((url) => placeOf(url.replace(/:[^:\]]*$/, ''))?.host ?? []),
    ];
    this.places = [...[...new Set(hosts)].map((host) => ({ host })), ...named];
    this.#loopback.addSubnet('127.0.0.0', 8);
  }

  allows({ host, port }: Place): boolean {
    const isListed = this.places.some((place) => place.host === host && (place.port ?? port) === port);
    return isListed || host.endsWith('.localhost') || this.#loopback.check(host, isIPv6(host) ? 'ipv6' : 'ipv4');
  }

  /** The same places by their addresses, which is how the system sees them. A name that is not found has none. */
  async addresses(): Promise<Place[]> {
    const addressesOf = async ({ host, port }: Place): Promise<Place[]> =>
      (await lookup(host, { all: true }).catch(() => [])).map(({ address }) => ({ host: address, port }));
    return (await Promise.all(this.places.map(addressesOf))).flat();
  }
}

function hostsIn(text: string): string[] {
  return [...text.matchAll(URL_HOSTS)].flatMap(([, hosts = '']) => hosts.split(','));
}

/** Null if it is no `HOST[:PORT]`. */
export function placeOf(text: string): Place | null {
  const [, bracketed, name, port] = HOST_AND_PORT.exec(isIPv6(text) ? `[${text}]` : text) ?? [];
  const host = (bracketed ?? name)?.toLowerCase();
  return host && Number(port ?? 0) <= 65_535 ? { host, port: port ? Number(port) : undefined } : null;
}

export function placeText({ host, port }: Place): string {
  return port === undefined ? host : `${isIPv6(host) ? `[${host}]` : host}:${port}`;
}
