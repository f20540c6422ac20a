import { writeFileSync } from 'node:fs';
import { InputError, messageOf } from '../../input/input-error.ts';
import { htmlOf } from '../../report/page/page.ts';
import { recordOfJournal } from '../../report/run.ts';
import { reportFor } from '../../report/run-report.ts';
import type { Ui } from '../ui.ts';

/** Writes the page for the workspace in view to a new file in the current folder. */
export function savePage(ui: Ui): void {
  const { controls } = ui;
  const where = { ...controls.settings(), workspace: controls.workspace };
  const record = recordOfJournal(controls.report({ live: true }), controls.journal().attempts, where);
  const page = htmlOf(reportFor('anyone', record));
  ui.notice = { text: `Saved ./${writeUnderNewName(page)}` };
}

function writeUnderNewName(page: string): string {
  for (let number = 1; ; number += 1) {
    const file = `noryo-sim-report${number > 1 ? `-${number}` : ''}.html`;
    try {
      writeFileSync(file, page, { flag: 'wx' });
      return file;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EEXIST') continue;
      throw new InputError(`Not saved. Try noryo-sim report --html FILE. ${messageOf(error)}`);
    }
  }
}
