// Writes docs/page.png from a real run of the workshop's client. It needs Chromium: set CHROMIUM if it is elsewhere.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { chromium } from 'playwright-core';

const folder = mkdtempSync(join(tmpdir(), 'noryo-sim-'));
const file = join(folder, 'report.html');
const flags = ['--scenario', 'killed-after-billing', '--html', file];
await execa('node', ['bin/noryo-sim.js', 'check', ...flags, '--', 'node', 'workshop/client.mjs'], { reject: false });

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
const page = await browser.newPage({ viewport: { width: 1200, height: 1200 } });
await page.goto(pathToFileURL(file).href);
const { y = 0, height = 0 } = (await page.locator('.finding').first().boundingBox()) ?? {};
await page.screenshot({ path: 'docs/page.png', clip: { x: 0, y: 0, width: 1200, height: y + height } });
await browser.close();
rmSync(folder, { recursive: true });
