import { resolve } from 'node:path';
import { OPENS } from './strace.ts';

/** A system call, as strace showed it. Its result is left out, since that comes only after a held thread is let go. */
export interface Syscall {
  thread: number;
  name: string;
  /** What it wrote to, or opened. */
  target: Target;
  /** Its text arguments in order: paths, or the start of what it wrote. */
  texts: Buffer[];
  /** It wrote more than `texts` shows. */
  isCut: boolean;
  /** Its arguments, as they were printed. */
  printed: string;
}

export type Target =
  | { type: 'file'; path: string }
  | { type: 'tcp'; localPort: number; peerPort: number | null }
  | { type: 'unix'; inode: string }
  | { type: 'other' };

const CALL = /^(\d+) +(\w+)\((.*)\)(?: += \d.*)?$/;
/** What strace says of a process, or of a call that the process's death cut short. */
const ASIDE = /^\d+ +(\+\+\+|---|<\.\.\. )|(<(unfinished|detached) \.\.\.>|= \?.*|= -1 .*)$|^\s*$/;
/** A thread that dies as it enters a call leaves this with no line break, so the next line is joined to it. */
const CUT_SHORT = /^(\d+ +\?\?\?\()+/;
const FILE = /^\d+<(\\x2f[\\x\da-f]*)>(?!\(deleted)/;
/** One that was bound before it connected is shown with no peer. */
const TCP = /^\d+<TCP(?:v6)?:\[[^>]*:(\d+)(?:->[^>]*:(\d+))?\]>/;
const UNIX = /^\d+<UNIX(?:-STREAM)?:\[(\d+)/;
const FOLDER = /^\w+<([\\x\da-f]*)>/;
const TEXT = /"([\\x\da-f]*)"(\.\.\.)?/g;

/** Null for a line that tells of no call, and `unreadable` for one that we do not understand. */
export function readTraceLine(raw: string): Syscall | null | 'unreadable' {
  const line = raw.replace(CUT_SHORT, '');
  const [, thread, name, printed] = CALL.exec(line) ?? [];
  if (name === undefined || printed === undefined) return ASIDE.test(line) ? null : 'unreadable';
  // A socket's path is shown with its descriptor, and is no argument.
  const all = [...printed.replace(/^\d+<UNIX[^\]]*\]>/, '').matchAll(TEXT)];
  // What follows a buffer that strace has cut does not join on to it.
  const texts = all.slice(0, 1 + all.findIndex(([, , dots]) => dots) || undefined).map(([, hex]) => bytesOf(hex));
  return {
    thread: Number(thread),
    name,
    printed,
    texts,
    isCut: texts.length === 0 || printed.includes('...'),
    target: OPENS.includes(name) ? opened(printed, String(texts[0] ?? '')) : targetOf(printed, name),
  };
}

function opened(printed: string, path: string): Target {
  const [, folder] = FOLDER.exec(printed) ?? [];
  return { type: 'file', path: folder ? resolve(bytesOf(folder).toString(), path) : path };
}

function targetOf(printed: string, name: string): Target {
  // This one names its source first.
  const descriptor = name === 'copy_file_range' ? (printed.split(', ')[2] ?? '') : printed;
  const [, path] = FILE.exec(descriptor) ?? [];
  if (path) return { type: 'file', path: bytesOf(path).toString() };
  const [, localPort, peerPort] = TCP.exec(descriptor) ?? [];
  if (localPort) return { type: 'tcp', localPort: Number(localPort), peerPort: peerPort ? Number(peerPort) : null };
  const [, inode] = UNIX.exec(descriptor) ?? [];
  return inode ? { type: 'unix', inode } : { type: 'other' };
}

function bytesOf(hex = ''): Buffer {
  return Buffer.from(hex.replaceAll('\\x', ''), 'hex');
}
