import { type Launch, type Program, type RunningProgram, type Signal, terminate } from '../../client/program.ts';
import type { TimelineEvent } from '../../journal/timeline.ts';
import { SECOND_MS } from '../../time/duration.ts';

/** Between a deploy's SIGTERM and its SIGKILL. */
export const DEPLOY_GRACE_MS = 5 * SECOND_MS;

type Role = 'command' | 'service';

export interface Exit {
  exitCode: number;
  /** The trial killed it, as opposed to its ending by itself or with the run. */
  wasKilled: boolean;
}

/** One copy of the client: its command and, if it has one, its service. It logs each start, kill and exit. */
export class Replica {
  /** Whether its service can be given work. `gone` is for one that has left the work to the other copy. */
  state: 'starting' | 'ready' | 'gone';
  #target: { running: RunningProgram; wasKilled: boolean } | null = null;
  readonly #started = new Set<Role>();

  constructor(
    readonly number: number,
    readonly launch: Launch,
    /** The process that calls Noryo, and so the one that kills strike. */
    private readonly caller: Role,
    private readonly log: (event: Omit<TimelineEvent, 'atMs'>) => void,
  ) {
    this.state = caller === 'service' ? 'starting' : 'ready';
  }

  /** Runs a program to its end, or until `over` terminates it. */
  async execute(role: Role, program: Program, over: AbortSignal): Promise<Exit> {
    this.#log('start', role, this.#started.has(role) ? 'started again' : 'started');
    this.#started.add(role);
    const process = { running: program.start(this.launch), wasKilled: false };
    const stop = (): void => terminate(process.running);
    over.addEventListener('abort', stop);
    if (role === this.caller) this.#target = process;
    try {
      const exitCode = await process.running.exited;
      const wasSignalled = process.wasKilled && exitCode > 128;
      if (!over.aborted && !wasSignalled) this.#log('exit', role, `exited ${exitCode}`, exitCode);
      return { exitCode, wasKilled: process.wasKilled };
    } finally {
      over.removeEventListener('abort', stop);
      if (role === this.caller) this.#target = null;
    }
  }

  /** False if there is no process to strike, or it is dying already. */
  kill(signal: Signal): boolean {
    const target = this.#target;
    if (!target || target.wasKilled) return false;
    target.wasKilled = true;
    if (this.caller === 'service') this.state = 'starting';
    if (signal === 'SIGKILL') target.running.kill(signal);
    else terminate(target.running, DEPLOY_GRACE_MS);
    this.#log('kill', this.caller, `got ${signal}`);
    return true;
  }

  #log(kind: TimelineEvent['kind'], role: Role, what: string, exitCode?: number): void {
    this.log({ kind, process: role, replica: this.number, exitCode, text: `the ${role} ${what}` });
  }
}
