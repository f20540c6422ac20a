export type Severity = 'error' | 'warning';

export const QUESTIONS = ['paidOnce', 'finished', 'storedTruly', 'exitedHonestly', 'retriedProperly'] as const;
export type Question = (typeof QUESTIONS)[number];

interface Mistake {
  /** The question that it breaks. */
  question: Question;
  /** Its usual severity. A warning is something that a sound client may also do. */
  severity: Severity;
  /** It takes a baseline, an exit code, a time limit or the stored results to see. */
  checkOnly: boolean;
}

const inJournal = (question: Question, severity: Severity = 'error'): Mistake => ({
  question,
  severity,
  checkOnly: false,
});
const inTrial = (question: Question, severity: Severity = 'error'): Mistake => ({
  question,
  severity,
  checkOnly: true,
});

/** The names under which a broken answer is reported, in the order of a report. */
export const MISTAKES = {
  'no-identifier': inJournal('retriedProperly'),
  'key-changed': inJournal('retriedProperly'),
  'body-changed': inJournal('retriedProperly'),
  'key-reused': inJournal('retriedProperly'),
  'retry-after-ignored': inJournal('retriedProperly'),
  'retried-refusal': inJournal('retriedProperly', 'warning'),
  'retry-storm': inJournal('retriedProperly'),
  'never-retried': inJournal('finished'),
  'possible-duplicate': inJournal('paidOnce', 'warning'),
  abandoned: inJournal('finished', 'warning'),
  'one-identifier': inJournal('retriedProperly', 'warning'),
  'billed-twice': inJournal('paidOnce'),
  'false-success': inTrial('exitedHonestly'),
  'work-skipped': inTrial('finished'),
  'not-recovered': inTrial('finished'),
  'result-lost': inTrial('exitedHonestly'),
  'result-missing': inTrial('finished'),
  'result-wrong': inTrial('storedTruly'),
  'result-stale': inTrial('storedTruly'),
  'result-duplicated': inTrial('finished'),
  'assertion-failed': inTrial('storedTruly'),
  'results-incomplete': inTrial('storedTruly', 'warning'),
  'unbounded-retries': inTrial('retriedProperly'),
  'no-timeout': inTrial('retriedProperly'),
  'still-retrying': inTrial('retriedProperly', 'warning'),
  'no-jitter': inTrial('retriedProperly', 'warning'),
  'certificate-unchecked': inTrial('retriedProperly'),
};

export type MistakeName = keyof typeof MISTAKES;
export const MISTAKE_NAMES = Object.keys(MISTAKES) as MistakeName[];

/** The mistakes that cost money or rows. The rest are about the protocol. */
export const HARMS: readonly MistakeName[] = [
  'billed-twice',
  'false-success',
  'work-skipped',
  'not-recovered',
  'result-missing',
  'result-wrong',
  'result-stale',
  'result-duplicated',
  'assertion-failed',
];
