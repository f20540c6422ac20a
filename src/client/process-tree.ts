import { sleep } from '../time/real-time.ts';
import { livingProcesses, signalProcess } from './process-table.ts';
import type { Signal } from './program.ts';

const POLL_MS = 20;

/** A process that leads its own group, that group, and their descendants. */
export class ProcessTree {
  /** A child may have made a group of its own. Only its parentage gives it away, and that is lost when its parent dies. */
  #known = new Set<number>();
  #isKilled = false;

  constructor(private readonly leader: number) {}

  signal(signal: Signal): void {
    this.#isKilled ||= signal === 'SIGKILL';
    const outsiders = this.#members().filter(({ group }) => group !== this.leader);
    for (const pid of [-this.leader, ...outsiders.map(({ pid }) => pid)]) signalProcess(pid, signal);
  }

  /** Resolves once every member has ended, or has been sent SIGKILL. */
  async ended(): Promise<void> {
    while (!this.#isKilled && this.#members().length > 0) await sleep(POLL_MS);
  }

  #members(): { pid: number; group: number }[] {
    const all = livingProcesses();
    const members = new Set(all.filter(({ pid, group }) => group === this.leader || this.#known.has(pid)));
    for (const { pid } of members) for (const other of all) if (other.parent === pid) members.add(other);
    this.#known = new Set([...members].map(({ pid }) => pid));
    return [...members];
  }
}
