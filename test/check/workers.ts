const KILLS = 'killed-mid-call killed-after-billing killed-after-answer terminated';

/** A worker's traits, the trials that each fail it, their one error, and the id of its cause in the last of them. */
export const FLAWED = [
  ['key=memory key-only', `${KILLS} killed-in-backoff`, 'billed-twice', 'key-in-memory'],
  ['key-only', 'late-restart', 'billed-twice', 'key-expired'],
  ['acks-last appends', 'killed-after-billing', 'result-duplicated', null],
  ['refresh acks-last appends', 'killed-after-billing', 'result-duplicated', null],
  ['key=memory key-only', 'blackout', 'billed-twice', 'given-out-again'],
  ['refresh refresh-key=memory', `${KILLS} killed-in-backoff`, 'billed-twice', 'key-in-memory'],
  ['key=replica key-only', 'two-replicas', 'billed-twice', 'two-copies'],
  ['refresh refresh-key=replica', 'two-replicas', 'billed-twice', 'two-copies'],
  ['drops-job rows=1', 'outage blackout', 'result-missing', 'dropped-in-outage'],
  ['exit-0', 'outage blackout', 'false-success', 'gave-up-quietly'],
  ['refresh acks-last replays-over', 'killed-after-billing', 'result-stale', null],
  ['refresh ignores-refresh', 'happy-path', 'result-stale', null],
  ['by-arrival', 'two-replicas', 'result-wrong', 'mixed-up'],
  ['by-arrival key=memory', 'two-replicas', 'result-wrong', 'mixed-up'],
  ['by-arrival staggered', 'happy-path', 'result-wrong', 'mixed-up'],
  ['refresh stores-empty', 'empty-refresh', 'result-wrong', 'empty-refresh'],
  ['refresh stores-partial', 'partial-refresh', 'result-wrong', 'empty-refresh'],
  ['lock-file', 'killed-after-billing', 'result-missing', 'keeps-failing'],
  ['lock-file bows-out-with=0', 'killed-after-billing', 'result-missing', 'not-given-out-again'],
  ['acks-first', 'killed-after-billing killed-after-answer', 'result-missing', 'not-given-out-again'],
  ['key=memory skips-deduplicated', 'killed-after-billing', 'result-missing', 'replay-skipped'],
  ['skips-replays', 'settled-500', 'result-missing', 'replay-skipped'],
  ['chunked drops-chunk', 'refusal', 'result-missing', 'dropped-with-refused'],
  ['polls chunked drops-chunk', 'refusal', 'result-missing', 'dropped-with-refused'],
  ['polls rows=1 requeues', 'engine-error', 'billed-twice', 'given-out-again'],
  ['counts-crashes=2', 'killed-twice', 'result-missing', 'crashes-counted'],
  ['refresh refresh-key=redrive', 'refresh-blackout-then-rerun', 'billed-twice', 'given-out-again'],
  ['chunked drops-chunk exit-0', 'one-refused', 'result-missing', 'dropped-with-refused'],
  ['resends-partial', 'partial-result', 'billed-twice', 'resent-partial'],
  ['splits-characters', 'trickle-body', 'result-wrong', 'split-character'],
  ['timestamp', 'killed-after-billing', 'body-changed', null],
  ['placeholder', 'outage', 'result-wrong', null],
  ['fallback', 'outage', 'result-missing', 'stored-empty'],
  ['polls new-key', 'settled-500', 'key-changed', null],
  ['polls key=memory key-only', 'killed-after-billing killed-after-answer', 'billed-twice', 'key-in-memory'],
  ['answers refresh refresh-key=memory', 'killed-after-billing', 'billed-twice', 'key-in-memory'],
  ['accepts key=replica key-only', 'two-replicas', 'billed-twice', 'submitted-twice'],
  ['accepts queue-in-memory', 'killed-after-billing', 'result-missing', 'not-given-out-again'],
  ['polls lock-file', 'killed-after-billing', 'result-missing', 'keeps-failing'],
  ['polls breaker', 'outage', 'result-missing', 'not-resumed'],
  ['polls drops-job', 'outage', 'result-missing', 'dropped-in-outage'],
  ['polls drops-job rows=1 pause=450', 'outage', 'result-missing', 'dropped-in-outage'],
  ['drops-job rows=2 pause=2200', 'outage', 'result-missing', 'dropped-in-outage'],
  ['polls acks-first', 'killed-after-answer', 'result-missing', 'not-given-out-again'],
  ['polls acks-first crashes', 'outage', 'result-missing', 'service-died'],
  ['goes-on files-batch', 'one-stuck', 'result-missing', 'left-behind'],
  ['drops-at-401', 'unauthorized', 'result-missing', 'dropped-at-401'],
  ['trusts-second', 'rate-limit', 'result-missing', 'stored-empty'],
  ['trusts-third', 'throttled', 'result-missing', 'stored-empty'],
  ['drops-at-third=429', 'throttled', 'result-missing', 'dropped-at-429'],
  ['drops-at-third=500', 'one-stuck', 'result-missing', 'left-behind'],
  ['acks-soon', 'killed-late', 'result-missing', 'not-given-out-again'],
  ['polls hammers', 'outage', 'unbounded-retries', null],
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
  ['goes-on', 'one-stuck unauthorized rate-limit throttled killed-late'],
  ['waits-out-429', 'throttled'],
  ['polls waits-out-429', 'throttled'],
  ['refresh', 'empty-refresh partial-refresh'],
  ['counts-crashes=9', 'killed-twice'],
  ['refreshes-partial', 'partial-result'],
  ['next-day', 'reimport'],
  ['polls crashes', 'outage'],
  ['refresh key=memory reconciles', 'killed-after-billing killed-mid-call'],
  ['refresh refresh-key=stored', 'refresh-blackout-then-rerun'],
];

export const FORMS = ['command', 'polls', 'answers', 'accepts'];

/** A worker that tries once leaves its retries to its queue. */
export const rerunsFor = (traits) => (traits.includes('once') ? 3 : 0);
