import { elapsedMs, sleep } from '../../base/time/real-time.ts';
import type { Ports } from '../../simulator/channel.ts';
import { livingProcesses, signalProcess, tracersOf } from './process-table.ts';
import type { Caller, Signal } from './program.ts';
import { holderOf } from './socket-owner.ts';

const POLL_MS = 10;
/** What has outlasted SIGKILL for this long is another user's, or stuck in the kernel. */
const UNKILLABLE_MS = 15_000;
/** A tracer that still has a killed thread after this long is stuck. */
const TRACER_LETS_GO_MS = 2000;

/** A process that leads its own group, that group, and their descendants. */
export class ProcessTree {
  /** A child may have made a group of its own. Only its parentage gives it away, and that is lost when its parent dies. */
  #known = new Set<number>();
  #isPaused = false;
  #killedAtMs = Number.POSITIVE_INFINITY;

  #untraced: Promise<void> | undefined;

  /** @param mayBeTraced By an strace of ours. */
  constructor(
    private readonly leader: number,
    private readonly mayBeTraced: boolean,
  ) {}

  signal(signal: Signal): void {
    if (signal === 'SIGKILL') this.#killedAtMs = Math.min(this.#killedAtMs, elapsedMs());
    // Finding the members takes a few milliseconds, in which the group must not get any further.
    if (signal === 'SIGKILL' || signal === 'SIGSTOP') signalProcess(-this.leader, 'SIGSTOP');
    const outsiders = this.members().filter(({ group }) => group !== this.leader);
    for (const pid of [-this.leader, ...outsiders.map(({ pid }) => pid)]) signalProcess(pid, signal);
    if (signal === 'SIGKILL' && this.mayBeTraced) this.#untraced ??= untraced([this.leader, ...this.#known]);
    // A process that is paused would not act on it.
    if (signal === 'SIGTERM' && this.#isPaused) this.signal('SIGCONT');
    else this.#isPaused = signal === 'SIGSTOP';
  }

  /** Resolves once every member has ended. */
  async ended(): Promise<void> {
    await this.#untraced;
    return whileAlive(
      () => this.members().length > 0,
      () => this.#killedAtMs,
    );
  }

  callerOn(connection: Ports): Caller | null {
    const pid = holderOf(
      connection,
      this.members().map((member) => member.pid),
    );
    if (pid === null) return null;
    if (pid === 'none' || pid === this.leader) return { place: pid === 'none' ? 'outside' : 'leader' };
    const kill = (): Promise<void> => {
      signalProcess(pid, 'SIGKILL');
      const sentMs = elapsedMs();
      return whileAlive(
        () => livingProcesses().some((one) => one.pid === pid),
        () => sentMs,
      );
    };
    return { place: 'descendant', kill };
  }

  members(): { pid: number; group: number }[] {
    const all = livingProcesses();
    const members = new Set(all.filter(({ pid, group }) => group === this.leader || this.#known.has(pid)));
    for (const { pid } of members) for (const other of all) if (other.parent === pid) members.add(other);
    this.#known = new Set([...members].map(({ pid }) => pid));
    return [...members];
  }
}

async function whileAlive(isAlive: () => boolean, killedAtMs: () => number): Promise<void> {
  while (isAlive() && elapsedMs() < killedAtMs() + UNKILLABLE_MS) await sleep(POLL_MS);
}

/** strace can hang when a process is killed just as it stops. It then keeps their threads from dying, so it is killed too. */
async function untraced(killed: number[]): Promise<void> {
  const tracers = (): number[] => killed.flatMap(tracersOf);
  for (let waitedMs = 0; waitedMs < TRACER_LETS_GO_MS && tracers().length > 0; waitedMs += POLL_MS)
    await sleep(POLL_MS);
  for (const tracer of new Set(tracers())) signalProcess(tracer, 'SIGKILL');
}
