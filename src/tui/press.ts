import { InputError } from '../base/input/input-error.ts';
import { editText } from './dialogs/typed-text.ts';
import { activeBindings } from './keys.ts';
import type { Ui } from './ui.ts';
import { currentView } from './views/current-view.ts';

export function press(ui: Ui, key: string): void {
  const binding = activeBindings(ui).find(({ keys }) => keys.includes(key));
  ui.notice = null;
  try {
    if (binding) binding.run(ui, key, currentView(ui));
    else if ([...key].length === 1) editText(ui, (typed) => typed + key);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (ui.dialog) ui.dialog.error = error.message;
    else ui.notice = { text: error.message, isError: true };
  }
}

/** Pasted text is never taken for keys: the curl command, pasted here by mistake, would arm half the faults. */
export function paste(ui: Ui, text: string): void {
  if (ui.dialog) editText(ui, (typed) => typed + text.trim());
  else ui.notice = { text: 'Nothing here takes text. Paste commands in another terminal.', isError: true };
}
