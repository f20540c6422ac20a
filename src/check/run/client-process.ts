import { elapsedMs, sleep } from '../../base/time/real-time.ts';
import type { Ports } from '../../simulator/channel.ts';
import { mostTelling } from '../../simulator/journal/printed.ts';
import { type TimelineEvent, titleOf } from '../../simulator/journal/timeline.ts';
import { type Caller, type Launch, type Program, runToEnd, type Signal, terminate } from '../worker/program.ts';
import { Transcript } from '../worker/transcript.ts';
import { DEPLOY_GRACE_MS, TICK_MS } from './durations.ts';
import type { ProcessSpec } from './state.ts';

const DIED_OF_SIGKILL = 137;
const READY_LINES = 3;

/** One of the client's programs, in one replica. */
export interface Member extends ProcessSpec {
  program: Program;
  /** Exits 0 once a service can be given work. */
  ready?: Program;
  /** Its name, if it is one of a config's `services`. */
  service?: string;
  env: Launch['env'];
  /** Gives a listener for the output of one of its processes. */
  listener(): Launch['onOutput'];
  /** It may call Noryo, as a command that only feeds a service does not. */
  makesCalls: boolean;
}

/** One process of a member, from its start to its exit. A kill is logged only once the exit shows that it landed. */
export class ClientProcess {
  /** `wasKilled`: a trial's signal was sent in time, as opposed to its ending by itself or with the run. */
  readonly exited: Promise<{ exitCode: number; wasKilled: boolean }>;
  /** What `--ready` printed when it was last asked, until it has exited 0. */
  readyOutput: string[] | undefined;
  readonly #running;
  readonly #gone = new AbortController();
  #kill: (Pick<TimelineEvent, 'atMs' | 'requestId'> & Required<Pick<TimelineEvent, 'signal'>>) | undefined;
  #isStopped = false;

  constructor(
    private readonly member: Member,
    isRestart: boolean,
    private readonly log: (event: TimelineEvent) => void,
  ) {
    this.#log('start', isRestart ? 'started again' : 'started');
    this.#running = member.program.start({ env: member.env, onOutput: member.listener() });
    this.exited = this.#running.exited.finally(() => this.#gone.abort()).then((exitCode) => this.#noteExit(exitCode));
  }

  /** Resolves with whether it got ready before it exited. */
  async becomesReady(): Promise<boolean> {
    const { ready, env } = this.member;
    const { signal } = this.#gone;
    while (ready && !signal.aborted) {
      this.readyOutput ??= [];
      const output = new Transcript();
      if ((await runToEnd(ready, { env, onOutput: output.listener('--ready') }, signal)) === 0) break;
      if (!signal.aborted) this.readyOutput = mostTelling(output.lines(), READY_LINES).map(({ text }) => text);
      await sleep(2 * TICK_MS);
    }
    if (!signal.aborted) this.readyOutput = undefined;
    return !signal.aborted;
  }

  processIds(): number[] {
    return this.#running.processIds?.() ?? [];
  }

  /** Null if the system cannot tell. */
  callerOn(connection: Ports): Caller | null {
    return this.#gone.signal.aborted ? null : (this.#running.callerOn?.(connection) ?? null);
  }

  /** Kills one of its children, and nothing else. Resolves once that has gone. */
  async killChild(kill: () => Promise<void>, requestId: string): Promise<void> {
    const atMs = elapsedMs();
    await kill();
    this.#log('kill', "'s child that made the call got SIGKILL", { atMs, signal: 'SIGKILL', requestId, isAlone: true });
  }

  /** @param requestId That of the attempt during which it is sent, if any. */
  signal(signal: Signal, requestId?: string): void {
    if (signal === 'SIGSTOP') this.#log('pause', 'was paused');
    else if (signal === 'SIGCONT') this.#log('resume', 'was resumed');
    else this.#kill = { atMs: elapsedMs(), signal, requestId };
    if (signal === 'SIGTERM') terminate(this.#running, DEPLOY_GRACE_MS);
    else this.#running.kill(signal);
  }

  /** Ends it because the run has no more use for it. */
  async stop(): Promise<void> {
    if (!this.#gone.signal.aborted && !this.#isStopped) terminate(this.#running);
    this.#isStopped = true;
    await this.exited.catch(() => {});
  }

  #noteExit(exitCode: number): { exitCode: number; wasKilled: boolean } {
    const kill = this.#kill;
    // With any other exit code, the process had ended by itself before SIGKILL came.
    const wasKilled = kill !== undefined && (kill.signal === 'SIGTERM' || exitCode === DIED_OF_SIGKILL);
    if (wasKilled) this.#log('kill', `got ${kill.signal}`, kill);
    if (!this.#isStopped && !(wasKilled && exitCode > 128)) this.#log('exit', `exited ${exitCode}`, { exitCode });
    return { exitCode, wasKilled };
  }

  #log(kind: TimelineEvent['kind'], what: string, details: Partial<TimelineEvent> = {}): void {
    const { role, replica, service } = this.member;
    this.log({
      atMs: elapsedMs(),
      kind,
      process: role,
      replica,
      ...(service && { service }),
      text: `the ${titleOf({ process: role, service })}${what.startsWith("'") ? '' : ' '}${what}`,
      ...details,
    });
  }
}
