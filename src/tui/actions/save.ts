import { writeFileSync } from 'node:fs';
import { InputError, messageOf } from '../../base/input/input-error.ts';
import { htmlOf } from '../../report/page/page.ts';
import { recordOfJournal } from '../../report/run.ts';
import { reportFor } from '../../report/run-report.ts';
import { scenarioFile } from '../../report/scenario-file.ts';
import { historyAsScenario } from '../../server/control/history/as-scenario.ts';
import type { Ui } from '../ui.ts';

/** Writes the page for the workspace in view to a new file in the current folder. */
export function savePage(ui: Ui): void {
  const { controls } = ui;
  const where = { ...controls.settings(), workspace: controls.workspace };
  const record = recordOfJournal(controls.report(), controls.journal().attempts, where);
  const page = htmlOf(reportFor('anyone', record));
  ui.notice = { text: `Saved ./${writeUnderNewName('report', 'html', page)}` };
}

/** Writes what has happened as a scenario, and shows a test that arms it. */
export function saveTest(ui: Ui): void {
  const scenario = historyAsScenario(ui.controls);
  ui.savedAs = writeUnderNewName('scenario', 'yaml', scenarioFile(scenario));
  ui.notice = { text: `Saved ./${ui.savedAs}` };
  if (scenario.faults.length > 0) Object.assign(ui, { page: 'test', scroll: 0 });
  else ui.notice.text = `No fault for a test to arm. ${ui.notice.text}`;
}

function writeUnderNewName(name: string, extension: string, content: string): string {
  for (let number = 1; ; number += 1) {
    const file = `noryo-sim-${name}${number > 1 ? `-${number}` : ''}.${extension}`;
    try {
      writeFileSync(file, content, { flag: 'wx' });
      return file;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EEXIST') continue;
      throw new InputError(
        `Not saved. Try noryo-sim ${name === 'report' ? 'report --html' : 'save'} FILE. ${messageOf(error)}`,
      );
    }
  }
}
