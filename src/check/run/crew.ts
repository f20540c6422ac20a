import type { Unready } from '../../judge/history.ts';
import type { Ports } from '../../simulator/channel.ts';
import type { TimelineEvent } from '../../simulator/journal/timeline.ts';
import type { Teardown } from '../teardown.ts';
import type { Caller } from '../worker/program.ts';
import { ClientProcess, type Member } from './client-process.ts';
import type { Input } from './state.ts';

/** Asking the system who made a call takes some milliseconds, so routine look-ups stop after this many connections. */
const MAX_LOOKUPS = 200;

export interface Sender {
  member: Member;
  caller: Caller;
}

/** A run's processes, by name. */
export class Crew {
  /** Why one of them could not be started. */
  failure: { error: unknown } | undefined;
  /** The latest process of each member. */
  readonly #processes = new Map<string, ClientProcess>();
  readonly #watches: Promise<unknown>[] = [];
  /** By the client's port. */
  readonly #senders = new Map<number, Sender | null>();

  constructor(
    readonly members: Member[],
    private readonly log: (event: TimelineEvent) => void,
    private readonly tell: (input: Input) => void,
  ) {}

  get(name: string): ClientProcess | undefined {
    return this.#processes.get(name);
  }

  start(name: string): void {
    const member = this.members.find((one) => one.name === name) as Member;
    const process = new ClientProcess(member, this.#processes.has(name), this.log);
    this.#processes.set(name, process);
    this.#senders.clear();
    const exited = process.exited.then((exit) => this.tell({ type: 'exited', name, ...exit }));
    const ready =
      member.role === 'service' && process.becomesReady().then((is) => is && this.tell({ type: 'ready', name }));
    this.#watches.push(
      Promise.all([exited, ready]).catch((error) => {
        this.failure ??= { error };
      }),
    );
  }

  async stopCommands(): Promise<void> {
    await Promise.all(this.members.map(({ name, role }) => role === 'command' && this.get(name)?.stop()));
  }

  /** They stop in the reverse of the order in which they start. */
  stopWith(teardown: Teardown): void {
    teardown.add(() => Promise.all(this.#watches));
    for (const { name } of this.members) teardown.add(() => this.get(name)?.stop());
  }

  /** Who holds the other end of a connection that is still open. Null if the system cannot tell. */
  senderOn(connection: Ports, { isRoutine }: { isRoutine: boolean }): Sender | null {
    const known = this.#senders.get(connection.clientPort);
    if (known !== undefined || (isRoutine && this.#senders.size >= MAX_LOOKUPS)) return known ?? null;
    let sender: Sender | null = null;
    for (const member of this.members.filter(({ makesCalls }) => makesCalls)) {
      const caller = this.get(member.name)?.callerOn(connection);
      if (caller) sender = { member, caller };
      if (caller && caller.place !== 'outside') break;
    }
    this.#senders.set(connection.clientPort, sender);
    return sender;
  }

  /** Which service is not ready, and what its `--ready` last printed. */
  unready(): Unready {
    const member = this.members.find(({ name }) => this.get(name)?.readyOutput);
    return { service: member?.service, printed: (member && this.get(member.name)?.readyOutput) ?? [] };
  }
}
