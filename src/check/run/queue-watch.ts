import { elapsedMs } from '../../base/time/real-time.ts';
import type { TimelineEvent } from '../../simulator/journal/timeline.ts';
import { countPending, recover } from '../lines/queue-lines.ts';
import type { LineContext } from '../lines/run-line.ts';
import type { RunOptions } from './run-options.ts';
import type { Input } from './state.ts';

/** Runs `--pending` and `--recover` beside the client, which goes on meanwhile, and tells the run when each has ended. */
export class QueueWatch {
  /** Why one of them did not work. */
  failure: { error: unknown } | undefined;
  #tasks: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly lines: Pick<RunOptions, 'pending' | 'recover'>,
    private readonly context: () => LineContext,
    private readonly log: (event: TimelineEvent) => void,
    private readonly tell: (input: Input) => void,
  ) {}

  /** Null without `--pending`. Its many answers are kept off the timeline. */
  async count(): Promise<number | null> {
    return this.lines.pending ? countPending(this.lines.pending, { ...this.context(), listener: undefined }) : null;
  }

  startCount(): void {
    this.#follow(this.count().then((count) => this.tell({ type: 'counted', count: count ?? 0 })));
  }

  startRecovery(): void {
    if (!this.lines.recover) return;
    this.log({ atMs: elapsedMs(), kind: 'recover', text: '--recover ran' });
    const goOn = (): void => this.tell({ type: 'recovered' });
    this.#follow(recover(this.lines.recover, this.context(), goOn).then(goOn));
  }

  /** Resolves once neither line is running, and rejects if one did not work. */
  async ended(): Promise<void> {
    await this.#tasks;
    if (this.failure) throw this.failure.error;
  }

  #follow(task: Promise<void>): void {
    const caught = task.catch((error) => {
      this.failure ??= { error };
    });
    this.#tasks = Promise.all([this.#tasks, caught]);
  }
}
