import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { journalReport } from '../../../src/findings/journal-report.ts';
import { reportPage } from '../../../src/report/page/page.ts';
import { sevenDoubleBills, unpacked } from '../../report/support.ts';
import { cli, ROOT, scratchFolder } from '../../support/cli.ts';
import { MODEL, only, script } from '../check/support.ts';

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
afterAll(() => browser.close());

/** The test fails if the page logs an error or asks for anything. */
async function opened(file, options) {
  const page = await browser.newPage(options);
  const { href } = pathToFileURL(file);
  const troubles = [];
  page.on('pageerror', (error) => troubles.push(error.message));
  page.on('console', (message) => troubles.push(message.text()));
  page.on('request', (request) => request.url() === href || troubles.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(troubles).toEqual([]);
  });
  await page.goto(href);
  await page.getByText(/^Showing/).waitFor();
  return page;
}

test("report's page filters and opens a call by keyboard, and keeps markup as text", async () => {
  const { sim } = await sevenDoubleBills((row) => `</script><img src=x> shop${row}`);
  const file = join(scratchFolder(), 'report.html');
  expect((await cli(['report', '--url', sim.url, '--html', file])).exitCode).toBe(1);
  const page = await opened(file);
  expect(await page.locator('header').innerText()).toMatch(/Fail[\s\S]*7\s+units wasted/);

  await page.keyboard.press('/');
  await page.keyboard.type('SHOP3 wasted');
  expect(await page.locator('tbody tr').allInnerTexts()).toEqual([expect.stringContaining('<img src=x> shop3')]);
  expect(await page.locator('#findings h3:visible').allInnerTexts()).toEqual(['billed-twice']);
  await page.keyboard.press('Tab');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  expect(await page.locator('dialog').innerText()).toMatch(
    /idempotency-key: a1[\s\S]*"descriptor": "<\/script>[\s\S]*500 internal_error[\s\S]*did not arrive[\s\S]*enr_/,
  );
  await page.keyboard.press('Escape');
  expect(await page.locator('dialog:visible, img').count()).toBe(0);
});

test('a kill is drawn across two lanes, on a narrow dark screen, with no credential', async () => {
  const [html, markdown] = ['a.html', 'a.md'].map((name) => join(scratchFolder(), name));
  const client = pathToFileURL(join(ROOT, 'workshop/client.mjs'));
  const echo = `const { env } = process; console.log(env.NORYO_API_KEY, env.MY_TOKEN, env.DB_PASSWORD); import('${client}')`;
  const flags = [
    ...only('killed-after-billing'),
    '--env',
    'MY_TOKEN=opensesame',
    '--html',
    html,
    '--markdown',
    markdown,
  ];
  await cli(['check', ...flags, '--', ...script(echo)], { env: { DB_PASSWORD: 'swordfish' } });
  const source = readFileSync(html, 'utf8');
  for (const text of [source + unpacked(source), readFileSync(markdown, 'utf8')]) {
    expect(text).toContain('[hidden] [hidden] [hidden]');
    expect(text).not.toMatch(/opensesame|swordfish|sim_test_/);
  }

  const page = await opened(html, { colorScheme: 'dark', viewport: { width: 360, height: 700 } });
  const finding = page.locator('.finding').first();
  expect(await finding.locator('.heads b').allInnerTexts()).toEqual(['Process 1', 'Process 2', 'Noryo']);
  expect(await finding.innerText()).toMatch(
    /billed twice[\s\S]*What to change[\s\S]*killed by SIGKILL[\s\S]*Answer 1 lost/,
  );
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(16, 19, 24)');
});

test('10,000 attempts with bodies that do not compress stay under 5 MB', async () => {
  const { attempts: seed } = await sevenDoubleBills();
  const attempts = Array.from({ length: 10_000 }, (_, index) => ({
    ...seed[index % 2],
    sequence: index,
    arrivedMs: index * 100,
    requestId: `req_${index}`,
    key: randomBytes(16).toString('hex'),
    descriptor: `SHOP ${index >> 1}.`,
    inputHash: `input ${index >> 1}`,
    body: randomBytes(600).toString('base64'),
  }));
  const report = journalReport({ attempts, dropped: 0, strays: [], rules: [], units: attempts.length });
  const file = join(scratchFolder(), 'large.html');
  writeFileSync(file, reportPage(report, attempts, 'default'));
  expect(statSync(file).size).toBeLessThan(5_000_000);
  const page = await opened(file);
  expect(await page.locator('header').innerText()).toMatch(/5,000\s+units wasted/);
  await page.getByLabel('Filter').fill('shop 4999.');
  expect(await page.locator('tbody tr').count()).toBe(2);
});

test.each(['check', 'fuzz'])('an interrupted %s writes every report, marked as incomplete', async (verb) => {
  const [html, markdown, junit, ran, stuck] = ['a.html', 'a.md', 'a.xml', 'ran', 'stuck'].map((name) =>
    join(scratchFolder(), name),
  );
  const secondRunHangs = `const fs = require('fs'), [ran, stuck] = ${JSON.stringify([ran, stuck])};
    if (fs.existsSync(ran)) fs.writeFileSync(stuck, ''), setInterval(() => {}, 1000);
    else fs.writeFileSync(ran, ''), import('${pathToFileURL(MODEL[1])}')`;
  const flags = ['--json', '--html', html, '--markdown', markdown, '--junit', junit];
  const running = cli([verb, ...flags, '--', ...script(secondRunHangs)]);
  await expect.poll(() => existsSync(stuck), { timeout: 30_000 }).toBe(true);
  running.kill('SIGINT');
  const { exitCode, stdout } = await running;
  expect(exitCode).toBe(130);
  expect(JSON.parse(stdout)).toMatchObject({ incomplete: true, trials: [{ name: 'happy-path' }] });
  expect(readFileSync(markdown, 'utf8')).toContain(`# noryo-sim ${verb}: INCONCLUSIVE (incomplete)`);
  expect(readFileSync(junit, 'utf8')).toMatch(/errors="1".*<error type="incomplete"/s);
  expect(await (await opened(html)).locator('header').innerText()).toContain('Incomplete.');
});

test('a file that cannot be written, or is named twice, is refused before the run', async () => {
  const folder = scratchFolder();
  const same = join(folder, 'out');
  const refusalOf = async (...flags) => (await cli(['check', ...flags, '--', ...MODEL])).stderr;
  expect(await refusalOf('--html', folder)).toMatch(/--html: cannot write .*it is a folder/);
  expect(await refusalOf('--html', same, '--markdown', same)).toContain('Give each its own file.');
});
