/** Whether someone is at a keyboard and a screen. */
export function hasTerminal(): boolean {
  const { stdin, stdout, env } = process;
  const isCi = !/^(|0|false)$/i.test(env.CI ?? '');
  return stdin.isTTY && stdout.isTTY && env.TERM !== 'dumb' && !isCi;
}
