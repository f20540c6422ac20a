// The contract in maps and lists. It imports nothing, so it cannot inherit a mistake from src.
// It parses no JSON either: a call says which `request` and which economic `input` its body spells.

const DAY_MS = 24 * 60 * 60 * 1000;

const refused = (status, code) => ({ did: 'refused', status, code });
const failed = (status, code) => ({ did: 'failed', status, code });

export class Model {
  nowMs = 0;
  /** One unit each. An enrichment's id is the place of its first charge here. */
  charges = [];
  #keys = new Map();
  #transactions = new Map();
  #enrichments = new Map();
  #inProgress = new Set();

  isInProgress({ environment, key }) {
    return this.#inProgress.has(`${environment} ${key}`);
  }

  /**
   * Yields each point that the attempt reaches, so that others can run meanwhile, and returns its answer.
   * `trouble` says what happens at the `arrival`, the `engine` and the `settlement`.
   */
  *attempt(call, trouble) {
    if (trouble.arrival === 'dropped') return { did: 'dropped' };
    if (trouble.arrival === 'limited') return refused(429, 'rate_limited'); // A18
    const answer = this.#refusal(call) ?? (yield* this.#withKey(call, trouble));
    yield 'delivery';
    return answer;
  }

  #refusal({ route, key, transactionId, input }) {
    if (key?.includes(' ')) return refused(400, 'invalid_idempotency_key'); // D4
    if (route === 'refresh') return key ? null : refused(400, 'idempotency_key_required'); // D13
    if (!key && !transactionId) return refused(400, 'identifier_required'); // D1
    return input ? null : refused(400, 'invalid_request'); // A2
  }

  *#withKey(call, trouble) {
    if (!call.key) return yield* this.#process(call, trouble);
    if (this.isInProgress(call)) return failed(503, 'busy'); // D16

    const key = `${call.environment} ${call.key}`;
    const memorised = this.#keys.get(key);
    if (memorised && this.nowMs - memorised.atMs < DAY_MS) {
      if (memorised.request !== call.request) return refused(409, 'idempotency_key_reuse'); // D6
      return { did: 'replayed', status: 200, result: memorised.result }; // D5, A10
    }
    this.#inProgress.add(key);
    const answer = yield* this.#process(call, trouble);
    this.#inProgress.delete(key);
    if (answer.result) this.#keys.set(key, { request: call.request, result: answer.result, atMs: this.nowMs }); // A6
    return answer;
  }

  *#process(call, { engine = 'resolved', settlement }) {
    const recalled = this.#recall(call);
    if (recalled) return recalled;

    yield 'engine';
    if (engine === 'error') return failed(503, 'engine_error'); // D15

    yield 'settlement';
    if (settlement === 'busy') return failed(503, 'busy'); // D17
    if (settlement === 'unsettled') return failed(500, 'internal_error'); // D18
    const answer = this.#recall(call) ?? this.#bill(call, engine); // A8
    return settlement === 'settled' ? { ...answer, status: 500, code: 'internal_error' } : answer; // D18
  }

  /** The answer that what is stored gives without the engine, if it gives one. */
  #recall({ route, environment, transactionId, enrichment, input }) {
    const known =
      route === 'create'
        ? this.#transactions.get(`${environment} ${transactionId}`)
        : this.#enrichments.get(`${environment} ${enrichment}`);
    if (!known) return route === 'create' ? null : refused(404, 'enrichment_not_found'); // D12, A13
    if (!known.transactionId) return refused(409, 'refresh_not_available'); // D13
    if (route === 'create' && known.input !== input) return refused(409, 'transaction_id_conflict'); // D9
    if (this.nowMs - known.atMs > 90 * DAY_MS) return refused(410, 'result_content_expired'); // D11
    return route === 'create' ? { did: 'deduplicated', status: 200, result: { ...known, units: 0 } } : null; // D8
  }

  #bill(call, status) {
    const { route, environment, key = null } = call;
    const result = { ...(route === 'create' ? this.#record(call, status) : this.#refresh(call, status)), units: 1 };
    this.charges.push({ environment, route, key, transactionId: result.transactionId }); // A11
    return { did: 'settled', status: 200, result };
  }

  #record({ environment, transactionId = null, input }, status) {
    const created = { id: this.charges.length, revision: 1, status, transactionId, input, atMs: this.nowMs };
    this.#enrichments.set(`${environment} ${created.id}`, created);
    if (transactionId) this.#transactions.set(`${environment} ${transactionId}`, created);
    return created;
  }

  #refresh({ environment, enrichment }, status) {
    const current = this.#enrichments.get(`${environment} ${enrichment}`);
    if (status !== 'resolved') return { ...current, status }; // D14
    Object.assign(current, { revision: current.revision + 1, status, atMs: this.nowMs });
    return { ...current, status: 'refresh_recalculated' };
  }
}
