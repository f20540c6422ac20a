import { orNull } from '../../base/common/or-null.ts';
import type { Route, Store, Success } from '../contract/backend.ts';
import { type Call, type RawCall, readCall, refreshPath } from '../contract/call.ts';
import { readJsonBody } from '../contract/json-body.ts';
import { type Problem, problem } from '../contract/problem.ts';
import type { ResultBody } from './fields.ts';
import { type RefreshRoute, SUBJECTS, type Subject } from './refresh-route.ts';
import { compile, placementsIn, type Template } from './template.ts';

export interface Shape {
  refresh: RefreshRoute;
  /** For a create that makes a new result, and its replays. */
  createdStatus: number;
  /** Statuses and error codes, from our name to the team's. */
  renames: Map<string, string>;
  result: Template;
  /** For a result with no merchant. */
  emptyResult: Template;
}

/** The real API's shape, as a team knows it. It translates at the edge: the contract, the store and the judge keep ours. */
export class Wire {
  /** The members by which the body of a refresh may name its result: our names, and those that the answers use. */
  readonly bodyNames: Map<string, Subject>;
  /** Roughly what one answer takes in memory. */
  readonly answerBytes: number;
  readonly #writeResult: (body: ResultBody) => string;
  readonly #writeEmpty: (body: ResultBody) => string;

  constructor(readonly shape: Shape) {
    this.#writeResult = compile(shape.result);
    this.#writeEmpty = compile(shape.emptyResult);
    this.answerBytes = 2 * Math.max(...[shape.result, shape.emptyResult].map((one) => JSON.stringify(one).length));
    const own = placementsIn(shape.result).flatMap(({ field, path, parts }) =>
      SUBJECTS.flatMap((subject): [string, Subject][] =>
        subject === field && parts.length === 1 ? [[path.at(-1) as string, subject]] : [],
      ),
    );
    this.bodyNames = new Map([...own, ...SUBJECTS.map((subject) => [subject, subject] as const)]);
  }

  /** It depends on nothing but the body that was memorised, so a replay is the same bytes. */
  answerFor({ body }: Success, route: Route): { status: number; body: string } {
    const result: ResultBody = JSON.parse(body);
    result.status = this.nameOf(result.status);
    return {
      status: route === 'create' && !result.deduplicated ? this.shape.createdStatus : 200,
      body: (result.merchant ? this.#writeResult : this.#writeEmpty)(result),
    };
  }

  nameOf(statusOrCode: string): string {
    return this.shape.renames.get(statusOrCode) ?? statusOrCode;
  }

  /** The contract gets a refresh as we would have sent it. The path and the text stay as they came, for the journal. */
  readRefresh(raw: RawCall, store: Store): Call {
    const { subject, value, bytes, text, refusal } = this.#subjectOf(raw);
    const enrichmentId = subject === 'id' ? value : enrichmentOf(value, raw, store);
    const call = readCall({ ...raw, path: refreshPath(enrichmentId), enrichmentId, bytes }, []);
    return { ...call, path: raw.path, text: text ?? call.text, refusal: call.refusal ?? refusal ?? null };
  }

  #subjectOf({
    path,
    bytes,
  }: RawCall): Pick<RawCall, 'bytes'> & { subject: Subject; value: string; text?: string; refusal?: Problem } {
    const { refresh } = this.shape;
    if (refresh.subject) return { subject: refresh.subject, value: percentDecoded(refresh.valueIn(path) ?? ''), bytes };
    const json = bytes && readJsonBody(bytes);
    const members = Object.entries(json && 'value' in json ? json.value : {}).filter(([, member]) => member !== null);
    const named = members.flatMap(([name, value]) => {
      const subject = this.bodyNames.get(name);
      return subject && typeof value === 'string' ? { subject, value } : [];
    });
    const chosen = named.find(({ subject }) => subject === 'id') ?? named[0];
    if (chosen && named.length === members.length) return { ...chosen, bytes: Buffer.alloc(0), text: json?.text };
    const detail = `the body of a refresh must have one of these, as text, and nothing else: ${[...this.bodyNames.keys()].join(', ')}`;
    return { subject: 'id', value: '', ...chosen, bytes, refusal: problem('invalid_request', detail) };
  }
}

/** For a transaction that is not known, an id that no enrichment has. */
function enrichmentOf(transactionId: string, { scope }: RawCall, store: Store): string {
  // If the store fails, it fails again in the contract, where the journal records it.
  return orNull(() => store.findTransaction(scope, transactionId))?.id ?? `unknown transaction ${transactionId}`;
}

function percentDecoded(segment: string): string {
  return orNull(() => decodeURIComponent(segment)) ?? segment;
}
