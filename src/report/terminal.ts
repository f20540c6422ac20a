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
