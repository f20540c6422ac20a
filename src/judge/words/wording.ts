import type { Break } from '../break.ts';
import type { RuleId } from '../findings/contract-rules.ts';
import type { MistakeName } from '../mistakes.ts';
import type { RowRecord } from '../rows/record.ts';
import type { Row } from '../rows/row.ts';
import type { Version } from '../rows/versions.ts';

/** What there is to know when a break is put in words. */
export interface Context {
  record: RowRecord;
  namesOf(rows?: readonly Row[]): string[];
  /** Every result that Noryo made in the run. */
  everyVersion(): Record<'byId' | 'byMerchant', Map<string, Version[]>>;
}

/** `fix` and `rule` override the mistake's own. If the evidence fits several causes, `cause` names each. */
export type Advice = { fix?: string; rule?: RuleId } & (
  | { causeId: string; cause: string }
  | { causeId?: undefined; cause?: undefined }
);

export interface Wording<Name extends MistakeName> {
  summary: string;
  rule: RuleId;
  fix: string;
  tell(found: Break<Name>, context: Context): Advice & { message: string };
}

export type Wordings<Names extends MistakeName> = { [Name in Names]: Wording<Name> };
