const KILLS = 'killed-mid-call killed-after-billing killed-after-answer terminated';

/** A worker's traits, the trials that each fail it, their errors, and a phrase of the last error's fix. */
export const FLAWED = [
  ['key=memory key-only', `${KILLS} killed-in-backoff`, ['billed-twice'], 'dies with its process'],
  ['key-only', 'late-restart', ['billed-twice'], 'That never expires'],
  ['acks-last appends', 'killed-after-billing', ['result-duplicated'], 'an upsert'],
  ['key=memory key-only', 'blackout-then-rerun', ['billed-twice'], 'must bring its key'],
  ['refresh refresh-key=memory', `${KILLS} killed-in-backoff`, ['billed-twice'], 'A refresh has only its key'],
  ['key=replica key-only', 'two-replicas', ['billed-twice'], 'Both replicas took the same job'],
  ['refresh refresh-key=replica', 'two-replicas', ['billed-twice'], 'Both replicas took the same job'],
  [
    'drops-job rows=1',
    'outage-then-rerun blackout-then-rerun',
    ['false-success', 'not-recovered', 'result-missing'],
    'Leave a job queued',
  ],
  ['refresh acks-last replays-over', 'killed-after-billing', ['result-stale'], 'revision is higher'],
  ['refresh ignores-refresh', 'happy-path', ['result-stale'], 'Store each refresh'],
  ['by-arrival', 'two-replicas', ['result-wrong'], 'never pair them with rows by position'],
  ['by-arrival key=memory', 'two-replicas', ['result-wrong'], 'never pair them with rows by position'],
  ['by-arrival staggered', 'happy-path', ['result-wrong'], 'never pair them with rows by position'],
  ['refresh stores-empty', 'empty-refresh', ['result-wrong'], 'refresh_recalculated'],
  ['lock-file', 'killed-after-billing', ['not-recovered', 'result-missing'], 'a lock file'],
  [
    'lock-file bows-out-with=0',
    'killed-after-billing',
    ['false-success', 'work-skipped', 'not-recovered', 'result-missing'],
    'a lock file',
  ],
  ['acks-first', 'killed-after-billing', ['false-success', 'result-missing'], 'only together with its result'],
  ['acks-first', 'killed-after-answer', ['result-missing'], 'only together with its result'],
  ['key=memory skips-deduplicated', 'killed-after-billing', ['result-missing'], 'only together with its result'],
  ['skips-replays', 'settled-500', ['result-missing'], 'Store it like any other'],
  ['chunked drops-chunk', 'refusal', ['result-missing'], 'Let each row succeed or fail by itself'],
  ['polls chunked drops-chunk', 'refusal', ['result-missing'], 'Let each row succeed or fail by itself'],
  ['polls rows=1 requeues', 'engine-error', ['billed-twice'], 'must bring its key'],
  ['counts-crashes=2', 'killed-twice', ['false-success', 'result-missing'], 'Do not count a crash'],
  ['refresh refresh-key=redrive', 'refresh-blackout-then-rerun', ['billed-twice'], 'must bring its key'],
  ['chunked drops-chunk exit-0', 'one-refused', ['result-missing'], 'Let each row succeed or fail by itself'],
  ['resends-partial', 'partial-result', ['billed-twice'], 'Take such a result as final'],
  ['splits-characters', 'trickle-body', ['result-wrong'], 'Decode the whole body'],
  ['timestamp', 'killed-after-billing', ['body-changed'], 'Serialise the body once'],
  ['placeholder', 'outage', ['result-wrong'], 'leave the row empty'],
  ['polls key=memory key-only', 'killed-after-billing killed-after-answer', ['billed-twice'], 'dies with its process'],
  ['answers refresh refresh-key=memory', 'killed-after-billing', ['billed-twice'], 'A refresh has only its key'],
  ['accepts key=replica key-only', 'two-replicas', ['billed-twice'], 'from the business event'],
  ['accepts queue-in-memory', 'killed-after-billing', ['not-recovered', 'result-missing'], 'before accepting it'],
  ['polls lock-file', 'killed-after-billing', ['not-recovered', 'result-missing'], 'a lock file'],
  ['polls breaker', 'outage-then-rerun', ['not-recovered', 'result-missing'], 'circuit breaker'],
  ['polls drops-job', 'outage-then-rerun', ['not-recovered', 'result-missing'], 'Leave a job queued'],
  ['polls drops-job rows=1 pause=450', 'outage-then-rerun', ['not-recovered', 'result-missing'], 'Leave a job queued'],
  [
    'drops-job rows=2 pause=2200',
    'outage-then-rerun',
    ['false-success', 'not-recovered', 'result-missing'],
    'Leave a job queued',
  ],
  ['polls acks-first', 'killed-after-answer', ['result-missing'], 'only together with its result'],
  ['polls hammers', 'outage', ['unbounded-retries'], 'must back off'],
];

export const SOUND = [
  'refresh',
  'refresh key=stored refresh-key=stored',
  'key=memory',
  'refresh lock',
  'refresh lease',
  'once key=memory',
];

/** Sound workers that differ from a flawed one in the flaw alone, each with the trials that tell them apart. */
export const TWINS = [
  ['chunked', 'refusal outage blackout one-refused'],
  ['counts-crashes=9', 'killed-twice'],
  ['refreshes-partial', 'partial-result'],
  ['next-day', 'reimport'],
  ['refresh key=memory reconciles', 'killed-after-billing killed-mid-call'],
  ['refresh refresh-key=stored', 'refresh-blackout-then-rerun'],
];

export const FORMS = ['command', 'polls', 'answers', 'accepts'];

/** A worker that tries once leaves its retries to its queue. */
export const rerunsFor = (traits) => (traits.includes('once') ? 3 : 0);
