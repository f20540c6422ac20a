import { writeFileSync } from 'node:fs';
import { InputError, messageOf } from '../../base/input/input-error.ts';
import { htmlOf } from '../../report/page/page.ts';
import { recordOfJournal } from '../../report/run.ts';
import { reportFor } from '../../report/run-report.ts';
import { scenarioFile } from '../../report/scenario-file.ts';
import { historyAsScenario } from '../../server/control/history/as-scenario.ts';
import type { Ui } from '../ui.ts';
import { isByHand } from '../views/curl.ts';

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
  const { attempts: all } = ui.controls.journal();
  if (all.length === 0) throw new InputError('Nothing to save: no attempt has arrived');
  // The test makes only the app's calls, and faults are saved by their call's place.
  const fromApp = all.filter((attempt) => !isByHand(ui, attempt));
  const attempts = fromApp.some(({ faults }) => faults.length > 0) ? fromApp : all;
  const scenario = historyAsScenario(ui.controls, attempts);
  const file = writeUnderNewName('scenario', 'yaml', scenarioFile(scenario));
  ui.saved = { file, callsBefore: attempts.findIndex(({ faults }) => faults.length > 0) };
  ui.notice = { text: `Saved ./${file}` };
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
