import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import { groupBy } from '../../base/common/lists.ts';
import { bothEnds } from '../../base/common/phrases.ts';
import { printable } from '../../base/input/printable.ts';
import { elapsedMs } from '../../base/time/real-time.ts';
import type { PrintedLine } from '../../simulator/journal/printed.ts';
import type { Launch } from './program.ts';

/** For each name, so that a process that floods its log does not push out the others' lines. */
const MAX_BYTES = 256 * 1024;
const MAX_LINES = 1000;
/** What a chunk counts for at least, which bounds their number. */
const CHUNK_BYTES = 64;
/** Of a longer line, both ends are kept. */
const HALF_LINE = 1000;
const LINE_FEED = 0x0a;

interface Chunk {
  atMs: number;
  /** Lines run on from chunk to chunk only within one stream of one launch. */
  stream: string;
  bytes: Buffer;
  /** Its first line began earlier. */
  isMidLine: boolean;
}

/** The end of what some processes printed, however much that was. */
export class Transcript {
  readonly #kept = new Map<string, { chunks: Chunk[]; size: number }>();
  #launches = 0;

  /** For one launch. */
  listener(name: string): Launch['onOutput'] {
    const kept = this.#kept.get(name) ?? { chunks: [], size: 0 };
    this.#kept.set(name, kept);
    const launch = ++this.#launches;
    const openLines = new Set<string>();
    return (whole, stream) => {
      const bytes = whole.subarray(CHUNK_BYTES - MAX_BYTES);
      const isCut = bytes.length < whole.length;
      kept.chunks.push({
        atMs: elapsedMs(),
        stream: `${launch} ${stream}`,
        bytes,
        isMidLine: isCut || openLines.has(stream),
      });
      if (bytes.at(-1) === LINE_FEED) openLines.delete(stream);
      else openLines.add(stream);
      kept.size += CHUNK_BYTES + bytes.length;
      while (kept.size > MAX_BYTES) kept.size -= CHUNK_BYTES + (kept.chunks.shift() as Chunk).bytes.length;
    };
  }

  lines(): PrintedLine[] {
    const byTime = (one: { atMs: number }, other: { atMs: number }): number => one.atMs - other.atMs;
    return [...this.#kept]
      .flatMap(([name, { chunks }]) => {
        const raw = [...groupBy(chunks, ({ stream }) => stream).values()].flatMap(linesIn).sort(byTime);
        return raw.slice(-MAX_LINES).map(({ atMs, text }) => ({ atMs, name, text: tidied(text) }));
      })
      .filter(({ text }) => text !== '')
      .sort(byTime);
  }
}

/** Each with the time at which it began. */
function linesIn(chunks: Chunk[]): Omit<PrintedLine, 'name'>[] {
  const decoder = new StringDecoder();
  const lines: Omit<PrintedLine, 'name'>[] = [];
  let open = chunks[0]?.isMidLine ? { atMs: chunks[0].atMs, text: '…' } : undefined;
  if (open) lines.push(open);
  for (const { atMs, bytes } of chunks) {
    for (const [place, text] of decoder
      .write(bytes)
      .split(/[\r\n]+/)
      .entries()) {
      if (open && place === 0) open.text += text;
      else {
        open = text === '' ? undefined : { atMs, text };
        if (open) lines.push(open);
      }
    }
  }
  return lines;
}

function tidied(raw: string): string {
  const text = stripVTControlCharacters(raw).replaceAll('\t', '  ').trimEnd();
  return printable(bothEnds(text, HALF_LINE));
}
