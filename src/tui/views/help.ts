import { type Binding, KEYS, labelOf } from '../keys.ts';
import { style } from '../style.ts';
import { pad, sideBySide } from '../text.ts';
import { pageView } from './page-view.ts';

const COLUMN_WIDTH = 39;
const LABEL_WIDTH = 9;

export const helpView = pageView((_, { width }) => {
  const left = [...group('Faults', KEYS.faults), ...group('With no client', KEYS.calls)];
  const right = [...group('Looking', KEYS.looking), ...group('General', KEYS.general)];
  if (width < 2 * COLUMN_WIDTH) return [...left, ...right];
  return sideBySide([left, right], Math.min(Math.floor(width / 2), COLUMN_WIDTH + 10));
});

function group(title: string, bindings: Binding[]): string[] {
  const lines = bindings.flatMap((key) => (key.help ? pad(style.key(labelOf(key)), LABEL_WIDTH) + key.help : []));
  return [style.strong(title), ...lines];
}
