import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { credentialFor, DEFAULT_SCOPE } from '../noryo/contract/credential.ts';
import { reservePort } from './free-port.ts';
import { atExit, temporaryFolder } from './worker/leftovers.ts';
import { MARK, markedProcesses, newMark } from './worker/mark.ts';
import { signalProcess } from './worker/process-table.ts';

/** What a trial's processes are given besides the simulator: a state folder, ports and variables. */
export class Sandbox {
  /** For our own files. The client's go in `stateDir`. */
  readonly folder: string;
  readonly close: () => void;
  readonly stateDir: string;
  readonly #mark = newMark();
  readonly #ports = new Map<number, Awaited<ReturnType<typeof reservePort>>>();

  /** `userEnv` is from `--env`, with its placeholders. */
  constructor(
    private readonly url: string,
    private readonly slot: number,
    private readonly userEnv: Record<string, string> = {},
  ) {
    const folder = temporaryFolder();
    this.folder = folder.path;
    this.stateDir = join(this.folder, 'state');
    mkdirSync(this.stateDir);
    const endStragglers = atExit({ mark: this.#mark }, () => this.killStragglers());
    this.close = () => {
      endStragglers();
      for (const { release } of this.#ports.values()) release();
      folder.remove();
    };
  }

  async env(replica: number, run = 1): Promise<Record<string, string>> {
    const reservation = this.#ports.get(replica) ?? (await reservePort());
    this.#ports.set(replica, reservation);
    const values: Record<string, string> = {
      url: this.url,
      key: credentialFor(DEFAULT_SCOPE),
      dir: this.stateDir,
      port: String(reservation.port),
      replica: String(replica),
      run: String(run),
      slot: String(this.slot),
    };
    const filled = (text: string): string =>
      text.replace(
        /\{(url|key|dir|port|replica|run|slot)\}/gi,
        (_, name: string) => values[name.toLowerCase()] as string,
      );
    const templates = {
      NORYO_BASE_URL: '{url}',
      NORYO_API_KEY: '{key}',
      NORYO_SIM_STATE_DIR: '{dir}',
      NORYO_SIM_REPLICA: '{replica}',
      NORYO_SIM_RUN: '{run}',
      NORYO_SIM_SLOT: '{slot}',
      NORYO_SIM_SERVICE_PORT: '{port}',
      ...this.userEnv,
    };
    const env = Object.fromEntries(Object.entries(templates).map(([name, template]) => [name, filled(template)]));
    return { ...env, ...noProxyEnv(this.url, { ...process.env, ...env }) };
  }

  /** The same, with a mark by which the client's stragglers are found. A server that `--before` starts is left alone. */
  async clientEnv(replica: number, run: number): Promise<Record<string, string>> {
    return { ...(await this.env(replica, run)), [MARK]: this.#mark };
  }

  killStragglers(): void {
    for (const pid of markedProcesses(this.#mark)) signalProcess(pid, 'SIGKILL');
  }
}

/** Sets both `no_proxy` and `NO_PROXY`, since libraries differ in which they read first. A client with a fixed URL may call the simulator `localhost`. */
function noProxyEnv(url: string, { no_proxy: lower, NO_PROXY: upper }: NodeJS.ProcessEnv): Record<string, string> {
  const { hostname } = new URL(url);
  // Some compare an IPv6 address with its brackets, and some without.
  const hosts = new Set([hostname.replace(/^\[|\]$/g, ''), hostname]);
  // `*` means every host only when it stands alone.
  const withHost = (list = ''): string =>
    list.trim() === '*' ? '*' : [list, ...hosts, 'localhost'].filter(Boolean).join(',');
  return { no_proxy: withHost(lower || upper), NO_PROXY: withHost(upper || lower) };
}
