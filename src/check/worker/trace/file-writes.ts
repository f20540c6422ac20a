import { basename, dirname, extname } from 'node:path';
import { printable } from '../../../base/input/printable.ts';
import { type Write, withoutValues } from './step.ts';
import { OPENS, REMOVALS, RENAMES, WRITES } from './strace.ts';
import type { Syscall } from './trace-line.ts';

/** Devices, and what a runtime or a package manager keeps for itself. */
const NOT_STATE =
  /^\/(dev(?!\/shm\/)|proc|sys|memfd:)|\/(__pycache__|hsperfdata_[^/]*|node-compile-cache|go-build[^/]*|\.npm|\.cache)(\/|$)|\/(etilqs_|sem\.)| \(deleted\)$/;
const SCRATCH = /^\/(tmp|dev\/shm)\/[\w-]{8,}$/;
const SQLITE_SIDE_FILE = /^(.*)-(journal|wal|shm)$/s;
const WAL_FRAME_HEADER = /, 24(, \d+)?$/;
/** The byte of `-shm` that a writer locks. */
const WAL_WRITER_DONE = /F_UNLCK, l_whence=SEEK_SET, l_start=120,/;
const MAX_NAME_LENGTH = 60;

/** Tells what calls on files amount to. It must be given all of a run's, in order. */
export class FileWrites {
  readonly #databases = new Set<string>();
  /** The logs whose next page ends a commit. */
  readonly #committing = new Set<string>();
  /** The databases that have a `-shm`, each with whether a commit is written and has yet to be published there. */
  readonly #shared = new Map<string, boolean>();
  /** The files that were made under a name which nothing else had, as temporary files are. */
  readonly #unique = new Set<string>();

  constructor(private readonly stateDir: string) {}

  /** Null for a call that is no step. */
  read(call: Syscall): Write | null {
    const { name, target, texts, printed } = call;
    const takesPaths = !OPENS.includes(name) && !WRITES.includes(name) && name !== 'ftruncate' && name !== 'fcntl';
    const path = takesPaths ? texts.at(-1)?.toString() : target.type === 'file' && target.path;
    if (!path || (NOT_STATE.test(path) && !path.startsWith(this.stateDir)) || this.#databases.has(path)) return null;
    const [, database, side] = SQLITE_SIDE_FILE.exec(path) ?? [];
    if (database) {
      this.#databases.add(database);
      const label = `SQLite commit # to ${this.#shown(database)}`;
      return this.#isCommit(call, database, side)
        ? { kind: `commit ${this.#kindOf(database)}`, label, numbered: 'commit' }
        : null;
    }
    if (name === 'fcntl') return null;
    if (RENAMES.includes(name))
      return this.#write(name.includes('link') ? 'linking a file as' : 'renaming a file to', path);
    const isFolder = name.startsWith('mkdir');
    // A temporary folder is one that only its owner may enter.
    const isUnique = isFolder ? /, 0700$/.test(printed) : printed.includes('O_EXCL') && printed.includes('O_CREAT');
    if (isUnique) this.#unique.add(basename(path));
    // No later process knows the name of such a file, so only renaming it counts.
    if (this.#unique.has(basename(path)) && SCRATCH.test(path)) return null;
    if (REMOVALS.includes(name)) return this.#write('removing', path);
    if (WRITES.includes(name)) return { ...this.#write('writing to', path), file: this.#below(path) };
    if (isUnique || isFolder) return this.#write('creating', path);
    if (!OPENS.includes(name) || name === 'creat' || printed.includes('O_TRUNC')) {
      return { ...this.#write('truncating', path), emptied: this.#below(path) };
    }
    // As `touch` does, to leave a mark.
    return /O_WRONLY\|O_CREAT/.test(printed) && !printed.includes('O_APPEND') ? this.#write('creating', path) : null;
  }

  /** A rollback journal commits when it is removed, emptied or zeroed, and a log once its commit frame has been published. */
  #isCommit({ name, texts: [bytes], printed }: Syscall, database: string, side: string | undefined): boolean {
    if (side === 'journal') {
      const isZeroed = /, 28(, 0)?$/.test(printed) && bytes?.every((byte) => byte === 0) === true;
      return REMOVALS.includes(name) || name === 'ftruncate' || isZeroed;
    }
    if (side === 'shm') {
      const isPublished = WAL_WRITER_DONE.test(printed) && this.#shared.get(database) === true;
      if (isPublished || !this.#shared.has(database)) this.#shared.set(database, false);
      return isPublished;
    }
    if (!WRITES.includes(name)) return false;
    const isHeader = bytes?.length === 24 && WAL_FRAME_HEADER.test(printed);
    if (isHeader && bytes.readUInt32BE(4) > 0) this.#committing.add(database);
    if (isHeader || !this.#committing.delete(database)) return false;
    if (this.#shared.has(database)) this.#shared.set(database, true);
    return !this.#shared.has(database);
  }

  #write(verb: string, path: string): Write {
    const kind = this.#kindOf(path);
    return {
      kind: `${verb} ${kind}`,
      family: `${verb} ${dirname(kind)} ${extname(kind)}`,
      label: `${verb} ${this.#shown(path)}`,
    };
  }

  #kindOf(path: string): string {
    const name = this.#nameOf(path);
    return withoutValues(this.#unique.has(basename(path)) ? name.replace(/\w{6,}(?=[^/]*$)/g, '*') : name);
  }

  #shown(path: string): string {
    const name = printable(this.#nameOf(path));
    return `\`${name.length > MAX_NAME_LENGTH ? `…${name.slice(1 - MAX_NAME_LENGTH)}` : name}\``;
  }

  /** The same in every trial, though each has a state folder of its own. */
  #nameOf(path: string): string {
    const name = this.#below(path);
    return name.startsWith('/') ? basename(name) : name.replace(/^\.\//, '');
  }

  #below(path: string): string {
    return path.startsWith(`${this.stateDir}/`) ? path.slice(this.stateDir.length + 1) : path;
  }
}
