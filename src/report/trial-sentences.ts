import type { ListedTrial } from '../check/trials/trial.ts';
import { shortened } from '../common/phrases.ts';
import { formatRule } from '../faults/rule.ts';
import { printable } from '../input/printable.ts';

const MAX_LENGTH = 400;

/** What each trial of ours does, for a reader who has not seen the manual. */
const SENTENCES: Record<string, string> = {
  'happy-path': 'Nothing fails. The other trials are compared with this one.',
  reimport: 'The client runs, three weeks pass, and it runs again.',
  'engine-error': 'A call gets a 503, and is not billed.',
  contention: 'A call gets a 503 that asks for a wait of 3 s.',
  'unsettled-500': 'A call gets a 500, and is not billed.',
  'settled-500': 'A call is billed, and then gets a 500.',
  'drop-request': "A call's connection breaks before Noryo has processed it.",
  'drop-response': 'A call is billed, and its connection breaks before the answer.',
  'cut-body': 'A call is billed, and its connection breaks halfway through the answer.',
  'stall-body': 'A call is billed, and its answer stops halfway and never ends.',
  hang: 'A call is billed, and never answered.',
  'gateway-error': "A call is billed, and a gateway's error page comes in place of its answer.",
  'slow-engine': 'A call takes 3 s.',
  refusal: 'From the middle of the run, every call is refused for good.',
  outage: 'From the middle of the run, every call gets a 503.',
  blackout: 'From the middle of the run, every call is processed and no answer gets back.',
  'killed-mid-call': 'The client is killed while Noryo is still working on its call, and is started again.',
  'killed-after-billing': 'The client is killed once its call is billed, before the answer, and is started again.',
  'killed-after-answer': 'The client is killed just as its answer is sent, and is started again.',
  'killed-in-backoff': 'A call is billed and gets a 500. The client is killed before it retries, and is started again.',
  'killed-twice': 'The client is killed during a call, and again when it comes back to the same row.',
  'killed-alone': 'Only the child process that made a call is killed, as when it runs out of memory.',
  terminated: 'The client gets SIGTERM during a call, as in a deploy, and is started again.',
  'late-restart': 'The client is killed once its call is billed, and is started again after its keys have expired.',
  'two-replicas': 'Two copies of the client run at once.',
  'paused-replica': 'Of two copies, one is frozen during a call, and wakes when the other may have done its job.',
  'outage-then-rerun': 'Every call gets a 503 until the client gives up. Then the API works again.',
  'blackout-then-rerun': 'Every call loses its answer until the client gives up. Then the API works again.',
  'refresh-blackout-then-rerun': 'Every refresh loses its answer until the client gives up. Then the API works again.',
  'empty-refresh': 'Every refresh finds no merchant.',
  'one-refused': 'One row in the middle is refused for good.',
  'partial-result': 'One result is partial, and another has no merchant.',
  flaky: 'Each of the first eight operations fails once.',
  'rate-limit': 'A call gets a 429 that asks for a wait of 3 s.',
  'retry-after-date': 'A call gets a 503 whose Retry-After is a date, 3 s ahead.',
  'long-wait':
    'A call gets a 429 that asks for a wait of an hour. The client may exit or wait, and is stopped after 5 s.',
  'gateway-timeout': "A call is billed, and a gateway's 504 page comes in place of its answer.",
  'html-200': "A call is billed, and a gateway's page comes in place of its answer, with the status 200.",
  'trickle-body': 'An answer comes a few bytes at a time, cut inside its characters.',
  'connection-refused': 'The port is closed when the client starts, and opens a little later.',
  stampede: 'All the calls that the client sends together fail at one instant.',
  'untrusted-certificate': "The server's certificate is from an authority that the client does not know.",
  'killed-at-every-write': 'The client is killed after each kind of its own writes in turn, and is started again.',
};

export function aboutTrial({ name, scenario }: ListedTrial): string {
  if (!scenario) return SENTENCES[name] ?? '';
  const rules =
    scenario.faults.length > 0 ? `It arms ${scenario.faults.map(formatRule).join(', ')}.` : 'It arms no fault.';
  const about = scenario.description?.trim() || rules;
  return printable(shortened(about, MAX_LENGTH));
}
