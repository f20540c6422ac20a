import * as z from 'zod';
import type { Match } from '../../faults/match.ts';
import type { RuleStatus } from '../../faults/rule.ts';
import { GATEWAY_STATUSES, OPTION_CHOICES } from '../../faults/rule-schema.ts';
import type { ContractRule } from '../../findings/contract-rules.ts';
import type { Finding } from '../../findings/finding.ts';
import type { Report } from '../../findings/journal-report.ts';
import { type AttemptSummary, EVENT_KINDS, STORE_FAILURES, type TimelineEvent } from '../../journal/timeline.ts';
import { MISTAKE_NAMES, QUESTIONS } from '../../judge/mistakes.ts';
import { faultName, route, stray, textOrNull } from './journal-schemas.ts';
import { shapeOf } from './shape-of.ts';

const optionalText = z.string().optional();

const match = shapeOf<Match>()({
  route: route.optional(),
  key: optionalText,
  transactionId: optionalText,
  descriptor: optionalText,
});

export const ruleStatus = shapeOf<RuleStatus>()({
  id: z.string(),
  workspace: z.string(),
  fault: faultName,
  delay: optionalText,
  close: z.enum(OPTION_CHOICES.close).optional(),
  code: z.enum(OPTION_CHOICES.code).optional(),
  retryAfter: optionalText,
  retryAfterAs: z.enum(OPTION_CHOICES.retryAfterAs).optional(),
  settled: z.boolean().optional(),
  at: z.enum(OPTION_CHOICES.at).optional(),
  signal: z.enum(OPTION_CHOICES.signal).optional(),
  after: optionalText,
  alone: z.boolean().optional(),
  limit: optionalText,
  status: z.literal(GATEWAY_STATUSES).optional(),
  processed: z.boolean().optional(),
  times: z.union([z.int(), z.literal('always')]).optional(),
  for: optionalText,
  skip: z.int(),
  nth: z.int().optional(),
  probability: z.number().optional(),
  per: z.enum(['workspace', 'operation']),
  match: match.optional(),
  fired: z.int(),
  left: z.int().nullable().describe('Uses left, or null for a rule that has no count.'),
  parked: z.int().describe('How many attempts it is holding now.'),
});

const attemptSummary = shapeOf<AttemptSummary>()({
  requestId: z.string(),
  route,
  key: textOrNull,
  transactionId: textOrNull,
  descriptor: textOrNull.describe('Its first 100 characters.'),
  units: z.int(),
  faults: z.array(faultName),
  replica: z.int().optional(),
  atMs: z.number(),
  clientSaw: z.string(),
  noryoDid: z.string(),
});

const timelineEvent = shapeOf<TimelineEvent>()({
  atMs: z.number(),
  kind: z.enum(EVENT_KINDS),
  process: z.enum(['command', 'service']).optional(),
  service: optionalText,
  replica: z.int().optional(),
  exitCode: z.int().optional(),
  signal: z.enum(['SIGKILL', 'SIGTERM']).optional(),
  requestId: optionalText,
  isAlone: z.boolean().optional(),
  store: z.enum(STORE_FAILURES).optional(),
  between: z.object({ after: z.string(), before: textOrNull, isTruncation: z.boolean() }).optional(),
  text: z.string(),
});

const storedValues = z.object({
  id: textOrNull.optional(),
  merchant: textOrNull.optional(),
  revision: textOrNull.optional(),
});

export const finding = shapeOf<Finding>()({
  mistake: z.enum(MISTAKE_NAMES),
  severity: z.enum(['error', 'warning']),
  question: z.enum(QUESTIONS),
  message: z.string(),
  cause: textOrNull,
  causeId: textOrNull.describe('A short name for the cause, which stays the same when its words change.'),
  rows: z.array(z.string()),
  paidTwice: z.array(z.object({ first: z.string(), again: z.string() })).describe('Pairs of request ids.'),
  requestIds: z.array(z.string()),
  attempts: z.array(attemptSummary),
  events: z.array(timelineEvent).describe('Kills and restarts, which only check and fuzz see.'),
  wastedRequestIds: z.array(z.string()),
  units: z.int().describe('Billed twice, or for a result that the client never used.'),
  stored: z
    .object({ rows: z.array(storedValues), given: storedValues.nullable() })
    .nullable()
    .describe('Only check sets it.'),
  rule: shapeOf<ContractRule>()({ id: z.string(), basis: z.enum(['documented', 'assumed']), text: z.string() }),
  fix: z.string(),
});

export const report = shapeOf<Report>()({
  verdict: z.enum(['pass', 'fail', 'inconclusive']),
  units: z.int().describe('The bill.'),
  wastedUnits: z.int().describe('Billed twice or never used, with each unit counted once.'),
  attemptCount: z.int(),
  findings: z.array(finding),
  waived: z.array(finding).describe('Those that allow has waived. They count in wastedUnits.'),
  unfired: z.array(ruleStatus).describe('The rules that should have fired and have not.'),
  doubts: z.array(z.string()).describe('Why this run cannot show that the client is sound.'),
  strays: z.array(stray),
});
