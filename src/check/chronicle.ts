import { missedTheCaller } from '../judge/doubts.ts';
import { type History, historyOf } from '../judge/history.ts';
import type { StoredRow } from '../judge/rows/stored-row.ts';
import type { Controls } from '../server/control/controls.ts';
import type { RuleStatus } from '../simulator/faults/rule.ts';
import type { TimelineEvent } from '../simulator/journal/timeline.ts';
import { titleOf } from '../simulator/journal/timeline.ts';
import type { Simulation } from '../simulator/simulation.ts';
import { LateAnswerWatch } from './late-answer-watch.ts';
import type { Reading } from './results/read-results.ts';

/** Keeps what happens in a trial, for the judge. */
export class Chronicle {
  /** All that the simulator's journal does not hold. */
  readonly known: Omit<History, 'attempts'> & { events: TimelineEvent[]; optionalRules: string[] };
  /** The rules that the simulator has forgotten. */
  readonly disarmed: RuleStatus[] = [];
  /** Why the last reading gave no rows, in a trial that may have damaged them. */
  corruption: string | null = null;
  readonly #lateAnswers: LateAnswerWatch;

  constructor(
    simulation: Simulation,
    private readonly controls: Controls,
    given: Partial<History>,
  ) {
    this.known = { ...historyOf({ attempts: [], ...given }), events: [], optionalRules: [] };
    this.#lateAnswers = new LateAnswerWatch(simulation);
  }

  /** Says between which of the client's own writes the last kill came. */
  placeKill(between: NonNullable<TimelineEvent['between']>): void {
    const kill = this.known.events.findLast(({ kind }) => kind === 'kill');
    if (kill) Object.assign(kill, { between, text: `${kill.text} after ${between.after}` });
  }

  noteReading(reading: Reading, usualRows: StoredRow[] | null, mayCorrupt = false): void {
    const isCorrupt = mayCorrupt && reading.failure;
    this.corruption = isCorrupt ? `Every row counts as lost, since they could not be read. ${reading.failure}` : null;
    this.known.results = { ...(isCorrupt ? { rows: [], failure: null } : reading), usualRows };
  }

  history(): History {
    const { attempts, dropped, strays } = this.controls.journal();
    const rules = [...this.disarmed, ...this.controls.rules()];
    const { behindLateAnswers } = this.#lateAnswers;
    const runs = [...this.known.runs];
    const history = { ...this.known, attempts: [...attempts], dropped, strays, rules, runs, behindLateAnswers };
    const told = (event: TimelineEvent): TimelineEvent =>
      event.store && this.corruption
        ? { ...event, text: `${event.text}, after which --results could not be read` }
        : missedTheCaller(event, history)
          ? { ...event, text: `the ${titleOf(event)} was killed, but not what made the call` }
          : event;
    return { ...history, events: history.events.map(told).sort((one, other) => one.atMs - other.atMs) };
  }
}
