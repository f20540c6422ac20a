import { counted } from '../../base/common/phrases.ts';
import { InputError } from '../../base/input/input-error.ts';
import { ALL } from '../../simulator/workspaces.ts';
import { startAfresh } from '../actions/navigate.ts';
import { style } from '../style.ts';
import { wrap } from '../text.ts';
import type { Ui } from '../ui.ts';
import { errorLines, typedText } from './typed-text.ts';

/** A whole word, so that no run of stray keys confirms it. */
const CONFIRMATION = 'reset';

export function confirmReset(ui: Ui): void {
  const { controls } = ui;
  const what = controls.workspace === ALL ? 'every workspace' : `workspace ${controls.workspace}`;
  ui.dialog = {
    kind: 'confirm',
    text: '',
    draw({ width }) {
      const lost = `${counted(controls.journal().attempts.length, 'attempt')}, a bill of ${counted(controls.units(), 'unit')}`;
      const warning = `This erases ${lost} and all that is stored, in a --db file too. Rules armed for all workspaces start again. To keep the findings, press Esc and then p.`;
      return [
        ...wrap(`${style.strong(`Reset ${what}?`)} ${warning}`, width),
        `Type ${style.key(CONFIRMATION)} to confirm  ${typedText(this.text, width - 24, '')}`,
        ...errorLines(this.error, width),
      ];
    },
    accept() {
      if (this.text.trim().toLowerCase() !== CONFIRMATION) {
        throw new InputError(`nothing was reset. Type ${CONFIRMATION}, or press Esc.`);
      }
      controls.reset();
      startAfresh(ui, `Reset ${what}`);
    },
  };
}
