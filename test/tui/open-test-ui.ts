import stringWidth from 'string-width';
import { expect, onTestFinished } from 'vitest';
import { startServer } from '../../src/server/http/start-server.ts';
import { runUi } from '../../src/tui/run-ui.tsx';
import { client } from '../support/simulator.ts';
import { VirtualTerminal } from './virtual-terminal.ts';

export const ENTER = '\r';
export const ESC = '\x1b';
export const UP = '\x1b[A';
export const DOWN = '\x1b[B';
export const RIGHT = '\x1b[C';
export const LEFT = '\x1b[D';
export const PAGE_UP = '\x1b[5~';
export const PAGE_DOWN = '\x1b[6~';
export const BACKSPACE = '\x7f';

/** A real server with the UI open on a virtual terminal, and the calls of `client`. */
export async function openTestUi({ columns = 80, rows = 24, generatedToken, ...options } = {}) {
  const server = { ...(await startServer({ seed: 7, ...options })), generatedToken };
  onTestFinished(() => server.close());
  const screen = new VirtualTerminal(columns, rows);
  runUi(server, screen.input, screen);
  await screen.shows(/\S/);
  return { server, screen, ...client({ url: server.url, apiKey: 'sim_test_default' }) };
}

/** The header and the footer are where they belong, so nothing between them has wrapped or overflowed. */
export function expectToFit({ lines, columns, rows }) {
  expect(lines).toHaveLength(rows);
  expect(lines.filter((line) => stringWidth(line) >= columns)).toEqual([]);
  expect(lines[0]).toMatch(/http:.* seed .* billed [\d,]+ units? *$/);
  expect(lines.slice(-2).join()).toMatch(/q quit|Esc cancel/);
}
