import { execa } from 'execa';
import { printable } from '../../../base/input/printable.ts';
import { findProgram } from '../start-failure.ts';

/** The first that has `-DD`. */
const OLDEST = [5, 4] as const;
const PROBE_LIMIT_MS = 10_000;
/** Enough of a statement to tell it from others. */
const BYTES_SHOWN = 512;

/** strace stops a new thread at every system call, until that makes one which is traced. Each starts with one of these. */
const THREAD_STARTS = ['set_robust_list', 'sigaltstack'];

export const WRITES = [
  'write',
  'writev',
  'pwrite64',
  'pwritev',
  'pwritev2',
  'sendto',
  'sendmsg',
  'sendfile',
  'copy_file_range',
];
export const OPENS = ['open', 'openat', 'creat'];
export const RENAMES = ['rename', 'renameat', 'renameat2', 'link', 'linkat', 'symlink', 'symlinkat'];
export const REMOVALS = ['unlink', 'unlinkat', 'rmdir'];
const CHANGES = [...WRITES, ...RENAMES, ...REMOVALS, 'mkdir', 'mkdirat', 'truncate', 'ftruncate'];

/** A name with ? may be missing on this architecture. */
const tracing = (names: string[]): string[] => ['-e', `trace=${names.map((name) => `?${name}`).join()}`];

/** Which calls strace shows. `-z` is those that succeeded and `-Z` those that failed, each on one line. `-xx` is text in hex. */
export const CHOICES = {
  writes: ['-z', '-xx', '-s', String(BYTES_SHOWN), ...tracing([...CHANGES, ...OPENS, 'connect', 'fcntl'])],
  failedWrites: ['-Z', '-xx', '-s', '0', '-e', 'signal=XFSZ', ...tracing([...WRITES, ...THREAD_STARTS])],
  connections: tracing(['connect', ...THREAD_STARTS]),
};

/** Room for the line of a call that shows no data, only a path in hex. */
export const SHORT_LINE = 16 * 1024;

/** The words to put before a command, so that its trace goes to `output`. */
export function straceWords(strace: string, output: string, choice: string[]): string[] {
  // With -DD the client stays our own child, and strace is out of reach of its signals. -yy says what each descriptor is.
  return [strace, '-DD', '-f', '--seccomp-bpf', '-qq', '-yy', '-e', 'signal=none', ...choice, '-o', output, '--'];
}

/** Where strace is, or else what stands in the way and its cure. */
export type StraceSearch = { path: string; problem?: undefined } | { path?: undefined; problem: string };

let search: Promise<StraceSearch> | undefined;

export function findStrace(): Promise<StraceSearch> {
  search ??= searchForStrace();
  return search;
}

async function searchForStrace(): Promise<StraceSearch> {
  if (process.platform !== 'linux')
    return { problem: 'it needs strace, and so Linux. Run it in CI, or in a container.' };
  const path = findProgram('strace');
  if (!path) return { problem: 'it needs strace. Install that, as with: apt install strace' };
  const ask = (words: string[]) => execa(path, words, { reject: false, stdin: 'ignore', timeout: PROBE_LIMIT_MS });
  const [, major = 0, minor = 0] = /version (\d+)\.(\d+)/.exec((await ask(['-V'])).stdout)?.map(Number) ?? [];
  // A build from a checkout calls its version UNKNOWN, so the trial run decides for that.
  if (major > 0 && (major - OLDEST[0] || minor - OLDEST[1]) < 0) {
    return {
      problem: `it needs strace ${OLDEST.join('.')} or later, and this is ${major}.${minor}. Install a newer one.`,
    };
  }
  const words = straceWords(path, '/dev/null', CHOICES.writes).filter((word) => word !== '-DD');
  const { failed, stderr } = await ask([...words.slice(1), '/bin/sh', '-c', ':']);
  if (!failed) return { path };
  const said = printable(stderr.split('\n').at(-1) ?? '');
  return {
    problem: `strace cannot trace here (${said}). Allow ptrace: in Docker, with --cap-add SYS_PTRACE; elsewhere, set kernel.yama.ptrace_scope to 1.`,
  };
}
