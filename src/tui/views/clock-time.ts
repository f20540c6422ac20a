import { wallMs } from '../../base/time/real-time.ts';
import { timeOfDay } from '../../simulator/journal/describe.ts';

/** A moment as the local `12:00:09`, or as `Dec 27 12:00:09` if it is not today. */
export function clockTime(moment: number | string): string {
  const [day, today] = [new Date(moment).toDateString(), new Date(wallMs()).toDateString()];
  const time = timeOfDay(moment);
  if (day === today) return time;
  const isThisYear = day.slice(-4) === today.slice(-4);
  return `${day.slice(4, isThisYear ? 10 : undefined)} ${time}`;
}
