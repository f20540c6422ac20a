import type { MistakeName } from '../mistakes.ts';
import { BILLS } from './bills.ts';
import { IDENTIFIERS } from './identifiers.ts';
import { LOSSES } from './losses.ts';
import { RESULTS } from './results.ts';
import { RETRIES } from './retries.ts';
import type { Wordings } from './wording.ts';

export const WORDINGS: Wordings<MistakeName> = { ...BILLS, ...LOSSES, ...RESULTS, ...IDENTIFIERS, ...RETRIES };

export const QUESTION_NAMES = {
  paidOnce: 'paid once',
  finished: 'finished',
  storedTruly: 'stored truly',
  exitedHonestly: 'exited honestly',
  retriedProperly: 'retried properly',
};
