import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { shellLine } from '../../../src/base/input/shell-line.ts';
import { journalReport } from '../../../src/judge/findings/journal-report.ts';
import { htmlOf } from '../../../src/report/page/page.ts';
import { modelOf, sevenDoubleBills, unpacked } from '../../report/support.ts';
import { cli, ROOT, scratchFolder } from '../../support/cli.ts';
import { MODEL, only, script, workerWith } from '../check/support.ts';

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
  writeFileSync(file, htmlOf(modelOf(report, attempts)));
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
  expect(await (await opened(html)).locator('header').innerText()).toContain('Incomplete: The run was cut short');
});

test('a file that cannot be written, or is named twice, is refused before the run', async () => {
  const folder = scratchFolder();
  const same = join(folder, 'out');
  const refusalOf = async (...flags) => (await cli(['check', ...flags, '--', ...MODEL])).stderr;
  expect(await refusalOf('--html', folder)).toMatch(/--html: cannot write .*it is a folder/);
  expect(await refusalOf('--html', same, '--markdown', same)).toContain('Give each its own file.');
});

async function pageFor(verb, flags, command, options) {
  const file = join(scratchFolder(), 'page.html');
  await cli([verb, '--html', file, ...flags, '--', ...command]);
  return opened(file, options);
}

const RESULTS = ['--results', shellLine(workerWith('results'))];

test('the filter takes whole words, quotes, ids and !, and its count stays in sight', async () => {
  const page = await pageFor('check', only('hang', 'engine-error', 'outage'), workerWith('rows=80 new-key'), {
    viewport: { width: 900, height: 400 },
  });
  async function found(words) {
    await page.getByLabel('Filter').fill(words);
    return Number(/of (\d+)/.exec(await page.locator('#count').innerText())[1]);
  }
  const counts = [];
  for (const words of ['tx-7', '"tx-7",', '"tx-"', 'tx-7 !happy-path', 'hang']) counts.push(await found(words));
  expect(counts).toEqual([4, 4, 0, 3, 81]);
  const [id] = /enr_\w+/.exec(unpacked(await page.content()));
  expect(await found(id)).toBe(1);

  await found('');
  const trial = page.locator('details.trial[data-filtered="engine-error"]');
  await trial.locator('summary').first().click();
  await trial.getByText("List this trial's calls").click();
  expect(await page.locator('#count').innerText()).toBe('Showing 50 of 81 calls that match.');
  await page.mouse.wheel(0, 5000);
  expect(await page.locator('#count').evaluate((count) => count.getBoundingClientRect().top)).toBeGreaterThanOrEqual(0);
  expect(await page.locator('#count').evaluate((count) => count.getBoundingClientRect().bottom)).toBeLessThan(100);
});

test('the filter finds what is pasted from the page, keeps to one trial, and says when nothing matches', async () => {
  const { sim } = await sevenDoubleBills((row) => `JOE'S "BIG" !SHOP ${row}`);
  await sim.create({ key: '0123456789abcdef0123456789-end' });
  const file = join(scratchFolder(), 'report.html');
  await cli(['report', '--url', sim.url, '--html', file]);
  const page = await opened(file, { viewport: { width: 360, height: 640 } });
  const seen = [];
  for (const words of [`JOE'S "BIG" !SHOP 3`, `"JOE'S "BIG" !SHOP 3",`, '01234567…789-end', 'zebra']) {
    await page.getByLabel('Filter').fill(words);
    seen.push([await page.locator('tbody tr').count(), await page.locator('#nothing').isVisible()]);
  }
  expect(seen).toEqual([
    [2, false],
    [2, false],
    [1, false],
    [0, true],
  ]);

  await page.getByLabel('Filter').fill('');
  await page.locator('tbody button').last().focus();
  for (let rows = 0; rows < 10; rows += 1) await page.keyboard.press('Shift+Tab');
  const [bar, focused, bill] = await Promise.all(
    ['nav', ':focus', 'tr:has(:focus) td:last-child'].map((part) => page.locator(part).boundingBox()),
  );
  expect([focused.y >= bar.y + bar.height, bill.x + bill.width <= 360]).toEqual([true, true]);

  const trials = await pageFor('check', only('settled-500', 'cut-body'), workerWith('new-key rows=1'));
  await trials.getByLabel('Filter').fill('trial:cut-body');
  expect(await trials.locator('.finding:visible h4 code').allInnerTexts()).toEqual(['cut-body']);
});

test('at 360 px the names of three lanes do not overlap', async () => {
  const page = await pageFor('check', only('killed-twice', 'terminated'), workerWith('key=memory key-only rows=1'), {
    viewport: { width: 360, height: 700 },
  });
  const heads = page.locator('.finding .heads').first();
  expect(await heads.locator('b').allInnerTexts()).toEqual(['Process 1', 'Process 2', 'Process 3', 'Noryo']);
  const edges = await heads
    .locator('b')
    .evaluateAll((names) =>
      names.flatMap((name) => [name.getBoundingClientRect().left, name.getBoundingClientRect().right]),
    );
  expect(edges).toEqual(edges.toSorted((one, other) => one - other));
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test('a finding says what its trial does, shows the stored row beside what Noryo gave, and draws the outage', async () => {
  const page = await pageFor(
    'check',
    ['--include-output', ...RESULTS, ...only('outage')],
    workerWith('placeholder drops-job'),
  );
  const finding = page.locator('#result-wrong');
  await finding.evaluate((card) => card.setAttribute('open', ''));
  expect(await finding.innerText()).toContain('Every call gets a 503 until the client gives up.');
  expect(await finding.locator('.stored').first().innerText()).toMatch(
    /merchant\s+revision\s+id\s+stored\s+Unknown\s+1\s+-\s+Noryo gave\s+nothing/,
  );
  const rows = await finding
    .locator('.diagram')
    .first()
    .locator('li')
    .evaluateAll((all) => all.map((row) => `${row.classList.contains('down')} ${row.textContent}`));
  expect(rows.join('\n')).toMatch(
    /^true .*the failure beganOutage[\s\S]*\ntrue .*Answer 1: 503[\s\S]*\nfalse .*the failure ended/,
  );
});

test('a waived double bill is said and counted, and a passing search says what it tried', async () => {
  const waived = await pageFor(
    'check',
    ['--no-results', '--allow', 'billed-twice,one-identifier', ...only('killed-after-billing')],
    workerWith('key=memory key-only'),
  );
  expect(await waived.locator('header').innerText()).toMatch(
    /Pass[\s\S]*1\s+unit wasted[\s\S]*Waived: billed-twice in killed-after-billing, which wasted 1 unit/,
  );
  const search = await pageFor('fuzz', ['--runs', '2', '--seed', '1', '--jobs', '2'], MODEL);
  expect(await search.locator('#trials').innerText()).toMatch(
    /Tried 2 random sequences[\s\S]*settled-500[\s\S]*Not tried[\s\S]*--suite recovery/i,
  );
});
