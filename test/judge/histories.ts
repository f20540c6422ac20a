// Histories written as text, on a small model of Noryo with no socket and no real time.
//
// Steps are separated by commas. `A` creates a row whose descriptor, key and id are all A, and `A2` is an equal
// purchase. `^A` refreshes it. After the name come `key=`, `id=` (`-` for none), `input=` and a fault of FAULTS.
// Other steps are `kill`, `term`, `alone`, `start`, `healed`, `replica`, `exit=N`, `+500` for milliseconds, `day`, and `run`
// for a second run. `stop=N` is an exit during a failure, which is then mended, and the start that follows.
import { trialReport } from '../../src/judge/findings/trial-report.ts';
import { historyOf } from '../../src/judge/history.ts';
import { judge } from '../../src/judge/judge.ts';

const answer = (status, more = {}) => ({ outcome: 'answer', status, ...more });
const FAULTS = {
  500: { saw: answer(500), point: 'settlement', effect: 'failed', isProcessed: true },
  503: { saw: answer(503), effect: 'failed' },
  409: { saw: answer(409, { code: 'transaction_id_conflict' }), effect: 'refused' },
  400: { saw: answer(400, { code: 'invalid_request' }) },
  hour: { saw: answer(429, { retryAfterMs: 3_600_000 }), effect: 'refused' },
  date: { saw: answer(503, { retryAfterMs: 3000 }), effect: 'failed', rule: { retryAfterAs: 'date' } },
  hang: { saw: { outcome: 'gave-up', afterMs: 50 }, point: 'delivery', effect: 'stalled', isProcessed: true },
  slow: {
    saw: { outcome: 'gave-up', afterMs: 50 },
    point: 'delivery',
    effect: 'delayed',
    delayMs: 50,
    isProcessed: true,
  },
  lag: { point: 'delivery', effect: 'delayed', delayMs: 5, isProcessed: true },
  killed: {
    saw: { outcome: 'gave-up' },
    point: 'delivery',
    effect: 'killed',
    signal: 'SIGKILL',
    delayMs: 1000,
    isProcessed: true,
  },
  survived: { point: 'delivery', effect: 'killed', signal: 'SIGKILL', delayMs: 1000, isProcessed: true },
  unread: { point: 'delivery', effect: 'killed', signal: 'SIGKILL', isProcessed: true },
  termed: { point: 'delivery', effect: 'killed', signal: 'SIGTERM', delayMs: 1000, isProcessed: true },
  cut: { saw: { outcome: 'reset', status: 200 }, point: 'delivery', effect: 'damaged', isProcessed: true },
  shut: { saw: { outcome: 'reset' }, point: 'arrival', effect: 'failed' },
  crowd: { saw: answer(503), point: 'delivery', effect: 'held' },
  empty: { effect: 'altered', isProcessed: true },
};
const DAY_MS = 25 * 3_600_000;

/** `changes` are made to the attempts afterwards, by their place. A fault that ends in `!` never ends for that descriptor, in `!!` for any, and in `?` strikes by chance. */
export function play(text, changes = {}) {
  const [attempts, events, rules, runStarts] = [[], [{ atMs: 0, kind: 'start' }], new Map(), [0]];
  const [keys, ids, latest] = [new Map(), new Map(), new Map()];
  // The clock starts just before a midnight, which must mean nothing.
  let [nowMs, offsetMs] = [0, 86_399_750];

  function process({ route, key, transactionId, descriptor }, name, isEmpty) {
    if (keys.has(key)) return { outcome: 'replayed', response: keys.get(key) };
    const known = route === 'create' ? ids.get(transactionId) : latest.get(name);
    const result = known ?? { id: `enr_${attempts.length}`, revision: 1, merchant: { name: `Shop ${descriptor}` } };
    if (route === 'refresh' && !isEmpty) result.revision += 1;
    if (transactionId !== null) ids.set(transactionId, result);
    latest.set(name, Object.assign(result, { transactionId }));
    const status = route === 'refresh' ? 'refresh_recalculated' : 'resolved';
    const response = JSON.stringify({ ...result, ...(isEmpty ? { status: 'not_found', merchant: null } : { status }) });
    if (key !== null) keys.set(key, response);
    return { outcome: known && route === 'create' ? 'deduplicated' : 'settled', response };
  }

  function call(token, words) {
    const given = Object.fromEntries(words.map((word) => word.split('=')).filter(({ length }) => length > 1));
    const [, faultName, scope] = /^(\w+)(.*)/.exec(words.find((word) => !word.includes('=')) ?? '') ?? [];
    const { saw, isProcessed = !faultName, rule, ...hit } = FAULTS[faultName] ?? {};
    const [name, route] = [token.replace('^', ''), token.startsWith('^') ? 'refresh' : 'create'];
    const orNone = (value) => (value === '-' ? null : value);
    const descriptor = name[0];
    const transactionId = route === 'create' ? orNone(given.id ?? name) : latest.get(name).transactionId;
    const request = { route, descriptor, transactionId, key: orNone(given.key ?? token) };
    const path = route === 'create' ? '/' : `/${latest.get(name).id}`;
    const did = isProcessed ? process(request, name, faultName === 'empty') : { outcome: 'failed', response: null };
    const ruleId = `${faultName}${scope}${scope === '!' ? descriptor : ''}`;
    const times = scope
      ? { times: 'always', left: null, ...(scope === '?' && { probability: 0.5 }) }
      : { times: 1, left: 0 };
    if (hit.effect)
      rules.set(ruleId, { id: ruleId, fired: 1, ...times, ...rule, ...(scope === '!' && { match: { descriptor } }) });
    const repeated = { replayed: did.outcome === 'replayed', deduplicated: did.outcome === 'deduplicated' };
    const inputHash = route === 'create' ? descriptor + (given.input ?? '') : null;
    attempts.push({
      ...request,
      path,
      enrichmentId: route === 'create' ? null : path,
      inputHash,
      sequence: attempts.length + 1,
      requestId: `req_${attempts.length + 1}`,
      workspace: 'default',
      environment: 'test',
      headers: {},
      body: '{}',
      requestHash: `${path} ${inputHash} ${transactionId}`,
      arrivedMs: nowMs,
      clockMs: nowMs + offsetMs,
      state: 'finished',
      faults: hit.effect ? [faultName] : [],
      effects: hit.effect ? [{ ruleId, point: 'engine', delayMs: 0, reached: true, ...hit }] : [],
      units: Number(did.outcome === 'settled'),
      clientSaw: { afterMs: 1, ...(saw ?? answer(200, repeated)) },
      noryoDid: { afterMs: 1, code: saw?.code ?? null, ...did },
    });
  }

  const log = (kind, more) => events.push({ atMs: nowMs, kind, text: kind, ...more });
  const kill = (signal) => log('kill', { signal, atMs: nowMs - 100, requestId: attempts.at(-1)?.requestId });
  const others = {
    kill: () => kill('SIGKILL'),
    term: () => kill('SIGTERM'),
    alone: () => Object.assign(events[kill('SIGKILL') - 1], { isAlone: true }),
    start: () => log('start'),
    replica: () => log('start', { replica: 2 }),
    healed: () => log('failure-ended'),
    run: () => runStarts.push(attempts.length) && log('start'),
    day() {
      offsetMs += DAY_MS;
      keys.clear();
    },
  };
  const steps = text.replace(/stop=(\d)/, 'exit=$1, healed, start');
  for (const [token, ...words] of steps.split(',').map((step) => step.trim().split(' '))) {
    nowMs += token.startsWith('+') ? Number(token) - 100 : 100;
    if (token.startsWith('exit=')) log('exit', { exitCode: Number(token.slice(5)) });
    else if (/^\^?[A-Z]/.test(token)) call(token, words);
    else others[token]?.();
  }

  for (const [place, { clientSaw, noryoDid, ...rest }] of Object.entries(changes)) {
    const merged = (old, change) => (change === null ? null : { ...old, ...change });
    const attempt = attempts[place];
    Object.assign(attempt, rest, {
      clientSaw: merged(attempt.clientSaw, clientSaw),
      noryoDid: merged(attempt.noryoDid, noryoDid),
    });
  }

  /** Entries are separated by spaces: `A` holds its newest result, `A@1` revision 1, `A=B` that of B, `A=?` a word of the client's own, and `A=` nothing. */
  const stored = (entries, columns = 'transactionId id merchant revision') =>
    (entries.match(/\S+/g) ?? []).map((entry) => {
      const [, name, source = name, revision] = /^(\w+)(?:=([\w?]*))?(?:@(\d))?$/.exec(entry);
      const result = latest.get(source);
      const row = {
        transactionId: latest.get(name)?.transactionId ?? name,
        descriptor: name[0],
        id: result?.id ?? null,
        merchant: source === '?' ? 'Unknown' : (result?.merchant.name ?? null),
        revision: revision ?? result?.revision.toString() ?? null,
      };
      return Object.fromEntries(columns.split(' ').map((column) => [column, row[column]]));
    });
  return { attempts, events, rules: [...rules.values()], runStarts, stored };
}

/**
 * Judges a trial against a baseline, or as `happy-path` if that is null. `exit`, and the fields of a run, say how it
 * ended. `stores` is what `--results` printed, and `usually` the same for the baseline.
 */
export function judged(usual, steps, options = {}) {
  const {
    exit = 0,
    stores,
    usually,
    columns,
    run = {},
    strict,
    allow = [],
    changes,
    moreRules = [],
    edit = (entries) => entries,
    ...known
  } = options;
  const [baseline, trial] = [usual === null ? null : play(usual), play(steps, changes)];
  const { attempts } = trial;
  const usualNames = [...new Set(usual?.match(/(?<=^|, )[A-Z]\w*/g))].join(' ');
  const resultsOf = (entries) =>
    entries === undefined
      ? null
      : {
          rows: entries === null ? null : edit(trial.stored(entries, columns)),
          failure: entries === null ? 'no such table' : null,
          usualRows: baseline?.stored(usually ?? usualNames, columns) ?? null,
        };
  const isSupervised = /kill|term|alone|healed|replica|stop/.test(steps);
  const ending = {
    stoppedBy: null,
    isService: false,
    isSupervised,
    neverReady: null,
    pending: null,
    fruitlessRecoveries: 0,
    outlastedFailure: false,
    hung: [],
    runaway: [],
    durationMs: 1,
  };
  const runs = trial.runStarts.map((from, place) => {
    const own = attempts.slice(from, trial.runStarts[place + 1]);
    const isLast = place === trial.runStarts.length - 1;
    return {
      ...ending,
      attempts: own,
      exitCode: isLast ? exit : 0,
      ...(isLast && (typeof run === 'function' ? run(own) : run)),
    };
  });
  const judgement = judge(
    historyOf({
      attempts,
      runs,
      firstImportEnd: trial.runStarts[1] ?? Number.POSITIVE_INFINITY,
      baseline: baseline?.attempts ?? null,
      events: trial.events,
      rules: [...trial.rules, ...moreRules],
      results: resultsOf(stores),
      ...known,
    }),
  );
  const report = trialReport(judgement, { strict, allow: ['one-identifier', ...allow] });
  const words = [
    ...report.findings.map(
      ({ mistake, severity, rows }) =>
        `${severity === 'error' ? '' : '!'}${mistake}${rows.length > 0 ? `(${rows})` : ''}`,
    ),
    ...(report.verdict === 'fail' ? [] : judgement.doubts.map(({ why }) => `?${why}`)),
  ];
  return { ...report, judgement, summary: words.join(' ') };
}
