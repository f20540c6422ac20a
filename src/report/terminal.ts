const PAGE_WIDTH = 79;
const MIN_WIDTH = 40;

/** Whether someone watches the output, so that it may be redrawn. */
export function hasScreen(): boolean {
  const { stdout, env } = process;
  const isCi = !/^(|0|false)$/i.test(env.CI ?? '');
  return stdout.isTTY && env.TERM !== 'dumb' && !isCi;
}

/** Whether they have a keyboard too. */
export function hasTerminal(): boolean {
  return process.stdin.isTTY && hasScreen();
}

export function pageWidth(): number {
  return Math.max(MIN_WIDTH, Math.min(PAGE_WIDTH, (process.stdout.columns || PAGE_WIDTH + 1) - 1));
}
