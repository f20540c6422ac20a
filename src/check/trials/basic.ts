import { DAY_MS } from '../../base/time/duration.ts';
import { toldTwice } from './told-twice.ts';
import type { Trial } from './trial.ts';

const reimport: Trial = {
  name: 'reimport',
  about: 'The client runs, three weeks pass, and it runs again.',
  async play(stage) {
    if ((await stage.run({ isFirstOfTwo: true })).stoppedBy !== null) return;
    stage.advanceClock(21 * DAY_MS);
    if ((await stage.run()).attempts.length > 0) return;
    stage.notes.push(
      'The second run made no attempt, so it did not show whether Noryo would recognise the same statement. That is fine if the client remembers what it has imported.',
    );
  },
};

export const outage: Trial = {
  name: 'outage',
  about: 'Every call gets a 503 until the client gives up. Then the API works again.',
  rule: 'engine-error:times=always',
  plan: { skipsBackoff: true },
  isLong: true,
};

export const blackout: Trial = {
  name: 'blackout',
  about: 'Every call is processed and loses its answer, until the client gives up. Then the API works again.',
  rule: 'drop-response:times=always',
  plan: { skipsBackoff: true },
  isLong: true,
};

/** Named for its fault. */
function once(rule: string, about: string): Trial {
  return { name: rule.replace(/:.*/, ''), about, rule };
}

export const BASIC: Trial[] = [
  reimport,
  once('engine-error', 'A call gets a 503, and is not billed.'),
  toldTwice('contention', 'A call gets a 503 that asks for a wait of 3 s, and its retry is told to wait once more.'),
  once('unsettled-500', 'A call gets a 500, and is not billed.'),
  once('settled-500', 'A call is billed, and then gets a 500.'),
  once('drop-request', "A call's connection breaks before Noryo has processed it."),
  once('drop-response', 'A call is billed, and its connection breaks before the answer.'),
  once('cut-body', 'A call is billed, and its connection breaks halfway through the answer.'),
  once('stall-body', 'A call is billed, and its answer stops halfway and never ends.'),
  once('hang', 'A call is billed, and never answered.'),
  once('gateway-error', "A call is billed, and a gateway's error page comes in place of its answer."),
  once('slow-engine', 'A call takes 3 s.'),
  {
    name: 'refusal',
    about: 'From the middle of the run, every call is refused, until the client has stopped.',
    rule: 'refusal:times=always',
  },
  outage,
  blackout,
];
