import { randomBytes } from 'node:crypto';
import { wallMs } from '../time/real-time.ts';

// Ids owe nothing to the seed, so they never repeat after a restart. They ascend, which keeps their index cheap.
const processMark = wallMs().toString(36) + randomBytes(4).toString('hex');
let issued = 0;

export function uniqueId(prefix: 'req' | 'enr'): string {
  issued += 1;
  return `${prefix}_${processMark}${issued.toString(36).padStart(6, '0')}`;
}
