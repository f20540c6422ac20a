import assert from 'node:assert/strict';
import { request } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import { merchantDocument } from '../../../src/server/openapi/merchant-document.ts';
import { conformanceTo } from '../../support/openapi.ts';
import { Model } from './model.ts';
import { ENVIRONMENTS, KEYS } from './operations.ts';

const CREATE = '/merchant/v1/enrichments';
const conforms = conformanceTo(merchantDocument(''));
const DAY_MS = 24 * 60 * 60 * 1000;

/** Plays operations on one workspace and on a model, and throws where they differ. */
export class Comparison {
  model = new Model();
  /** In order of arrival: the `call`, its `trouble`, the model's `answer` and what was `received`. */
  attempts = [];
  #charges = [];

  constructor(sim, agent) {
    this.sim = sim;
    this.agent = agent;
  }

  async play(operation) {
    await this[operation.type](operation);
    await this.sim.disarm();
    const { units, charges } = await this.sim.ledger({ offset: this.#charges.length });
    this.#charges.push(...charges);
    assert.equal(units, this.model.charges.length, 'the bill');
  }

  async call({ call, trouble }) {
    await this.#arm(trouble, 1);
    const attempt = this.#send(call, trouble);
    if (trouble.delivery === 'silent') await this.#atRest().then(attempt.giveUp);
    await attempt.received;
    // The seed decides, so the journal is asked. The bill and later answers then hold it to its word.
    if (trouble.settlement === 'either') {
      const [{ units }] = await this.sim.attempts({ offset: this.attempts.length - 1 });
      attempt.steps = this.model.attempt(attempt.call, { settlement: units > 0 ? 'settled' : 'unsettled' });
    }
    await this.#finish(attempt);
  }

  async retry({ back, trouble }) {
    const earlier = this.attempts.at(-1 - back);
    if (earlier) await this.call({ call: earlier.call, trouble });
  }

  /** A call that never gets through leaves no trace, so the model does not hear of it. */
  async unreachable({ call, fault }) {
    const rule = await this.sim.inject(fault, { for: '1h' });
    const { received, giveUp } = this.#send(call, {}, false);
    this.attempts.pop();
    while ((await rule.fired()) === 0) await setImmediate();
    if (fault === 'stall-connection') giveUp();
    assert.deepEqual(await received, {});
    // The connections that were kept alive may have been ended. Nothing may be sent on one before that is noticed.
    const kept = Object.values(this.agent.freeSockets).flat();
    await Promise.all(kept.map((socket) => new Promise((resolve) => socket.once('close', resolve).destroy())));
  }

  async advance({ advanceMs }) {
    this.model.nowMs += advanceMs;
    await this.sim.advanceClock(`${advanceMs}ms`);
  }

  /** A rival runs from start to end while the first attempt is held. */
  async race({ first, other, shared, at, trouble, advanceMs }) {
    const hold = await this.sim.inject('hold', { at });
    await this.#arm(trouble, 'always');
    const held = this.#send(first, trouble);
    await this.#atRest();
    if (runTo(at, held)) {
      await this.advance({ advanceMs });
      await this.#finish(this.#send(rivalOf(first, other, shared), trouble));
      assert.equal(await hold.release(), 1, 'attempts held');
    }
    await this.#finish(held);
  }

  /** A twin waits for the held attempt's key, and has its turn afterwards. Only the first meets the trouble. */
  async twins({ first, other, shared, trouble, advanceMs }) {
    await this.sim.settings({ keyWaitBound: '1h' });
    const hold = await this.sim.inject('hold', { times: 'always' });
    await this.#arm(trouble, 1);
    const attempts = [this.#send(first, trouble)];
    await this.#atRest();
    if (runTo('engine', attempts[0]) && first.key) {
      attempts.push(this.#send(rivalOf(first, other, [...shared, 'key', 'environment']), {}));
      await this.#atRest();
      await this.advance({ advanceMs });
    }
    await hold.remove();
    for (const attempt of attempts) await this.#finish(attempt);
    await this.sim.settings({ keyWaitBound: '0ms' });
  }

  async audit() {
    // With no time allowed for waiting, a key left in progress would answer busy.
    for (const environment of ENVIRONMENTS) {
      for (const key of KEYS) await this.call({ call: { route: 'refresh', environment, key }, trouble: {} });
    }
    const journal = await this.sim.attempts();
    assert.deepEqual(
      journal.map(({ noryoDid, units }) => [noryoDid.outcome, units]),
      this.attempts.map(({ answer }) => [answer.did, Number(answer.did === 'settled')]),
    );
    const bodies = new Map();
    for (const [index, { answer, body }] of this.attempts.entries()) {
      if (!answer.result) continue;
      const { response } = journal[index].noryoDid;
      if (!bodies.has(answer.result)) bodies.set(answer.result, response);
      assert.equal(response, bodies.get(answer.result), 'a replay, byte for byte');
      assert.equal(body ?? response, response, 'the body received, against the journal');
      this.#checkResult(JSON.parse(response), answer.result);
    }
    this.#checkLedger((await this.sim.ledger()).charges, journal);
  }

  #checkResult(body, { id, revision, transactionId, status, units }) {
    assert.deepEqual(
      [body.id, body.revision, body.external_transaction_id, body.status, body.merchant === null],
      [this.#charges[id].enrichmentId, revision, transactionId, status, status === 'not_found'],
    );
    assert.deepEqual([body.units, body.billable, body.deduplicated], [units, units === 1, units === 0]);
  }

  #checkLedger(charges, journal) {
    assert.deepEqual(
      charges.map(({ environment, route, key, transactionId }) => ({ environment, route, key, transactionId })),
      this.model.charges,
    );
    const requestIds = (entries) => entries.flatMap(({ requestId, units }) => (units > 0 ? requestId : [])).sort();
    assert.deepEqual(requestIds(charges), requestIds(journal));

    // The two promises about money, from the ledger alone, in case the model is wrong in the same way.
    for (const [index, charge] of charges.entries()) {
      for (const earlier of charges.slice(0, index).filter(({ environment }) => environment === charge.environment)) {
        const isSameId = charge.transactionId !== null && charge.transactionId === earlier.transactionId;
        assert.ok(!(isSameId && charge.route === 'create'), 'a transaction id was billed for two creates');
        const isLive = Date.parse(charge.settledAt) - Date.parse(earlier.settledAt) < DAY_MS;
        assert.ok(!(isLive && charge.key !== null && charge.key === earlier.key), 'a live key was billed twice');
      }
    }
  }

  async #arm({ fault, options }, times) {
    if (fault) await this.sim.inject(fault, { ...options, times });
  }

  #atRest() {
    return this.sim.waitForAttempts(this.attempts.length, { wait: '50s', limit: 0 });
  }

  #send(given, trouble, agent = this.agent) {
    const { route, environment, key, transactionId, body = { members: '' }, charge } = given;
    const enrichmentId = this.#charges[charge]?.enrichmentId ?? 'enr_unknown';
    const path = route === 'create' ? CREATE : `${CREATE}/${enrichmentId}/refresh`;
    const call = {
      ...given,
      input: body.input,
      enrichment: this.#charges.findIndex((candidate) => candidate.enrichmentId === enrichmentId),
      request: route === 'create' ? `${body.value} ${transactionId}` : path,
    };
    const members = [body.members, transactionId && `"external_transaction_id":"${transactionId}"`].filter(Boolean);
    const headers = {
      Authorization: `Bearer ${this.sim.apiKey.replace('test', environment)}`,
      ...(key && { 'Idempotency-Key': key }),
    };
    const sent = post(this.sim.url + path, { headers, agent }, route === 'create' ? `{${members}}` : '');
    this.attempts.push({ call, trouble, steps: this.model.attempt(call, trouble), ...sent });
    return this.attempts.at(-1);
  }

  async #finish(attempt) {
    runTo('the end', attempt);
    const { status, headers = {}, body } = await attempt.received;
    const { call, answer, trouble } = attempt;
    if (status)
      conforms('POST', call.route === 'create' ? CREATE : `${CREATE}/{id}/refresh`, { status, headers, body });
    if (trouble.delivery)
      return assert.equal(status, trouble.delivery === 'gateway' ? (trouble.options?.status ?? 502) : undefined);
    assert.deepEqual(
      [status, body && JSON.parse(body).code, 'noryo-idempotency-replayed' in headers, 'retry-after' in headers],
      [answer.status, answer.code, answer.did === 'replayed', ['busy', 'rate_limited'].includes(answer.code)],
    );
    if (status === 200) attempt.body = body;
  }
}

/** Runs the model's side of an attempt, and says whether it stopped at the point. */
function runTo(point, attempt) {
  while (!attempt.answer) {
    const { value, done } = attempt.steps.next();
    if (done) attempt.answer = value;
    else if (value === point) return true;
  }
  return false;
}

function rivalOf(first, other, shared) {
  const base = shared.includes('route') && first.route !== other.route ? { ...first, key: other.key } : other;
  return { ...base, ...Object.fromEntries(shared.filter((name) => name in first).map((name) => [name, first[name]])) };
}

/** `received` is empty unless a whole answer arrives. */
function post(url, options, text) {
  const outgoing = request(url, { method: 'POST', ...options });
  const received = new Promise((resolve) => {
    outgoing.on('error', () => resolve({}));
    outgoing.on('response', (response) => {
      let body = '';
      response.setEncoding('utf8').on('data', (chunk) => (body += chunk));
      response.on('error', () => resolve({}));
      response.on('end', () => resolve({ status: response.statusCode, headers: response.headers, body }));
    });
  });
  outgoing.end(text);
  return { received, giveUp: () => outgoing.destroy() };
}
