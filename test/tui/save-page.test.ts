import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../support/cli.ts';
import { ENTER, openTestUi } from './open-test-ui.ts';

function enterScratchFolder() {
  const [before, folder] = [process.cwd(), scratchFolder()];
  process.chdir(folder);
  onTestFinished(() => process.chdir(before));
  return folder;
}

test('p saves the page, and leaves a file of the same name alone', async () => {
  const { screen } = await openTestUi();
  await screen.press(`fsettled-500${ENTER}${ENTER}N`);
  await screen.shows('500 internal_error');
  await screen.press('R');
  await screen.shows('1 wasted');
  enterScratchFolder();
  writeFileSync('noryo-sim-report.html', 'mine');
  await screen.press('p');
  expect(screen.text).toContain('Saved ./noryo-sim-report-2.html');
  expect(readdirSync('.')).toHaveLength(2);
  expect(readFileSync('noryo-sim-report.html', 'utf8')).toBe('mine');
  expect(readFileSync('noryo-sim-report-2.html', 'utf8')).toMatch(/<b>1<\/b> unit wasted.*billed-twice/s);
});

// Windows does not let the current folder be removed.
test.skipIf(process.platform === 'win32')('a page that cannot be written is reported, and the UI goes on', async () => {
  const { screen, server } = await openTestUi();
  rmSync(enterScratchFolder(), { recursive: true });
  await screen.press('p');
  expect(screen.text).toMatch(/Not saved.*ENOENT/);
  expect(server.simulation.isClosed).toBe(false);
});
