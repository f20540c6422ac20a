import { stripVTControlCharacters } from 'node:util';
import { printable } from '../input/printable.ts';

const MAX_BYTES = 8192;
const MAX_LINES = 40;

/** The end of what a command printed, however much that was. */
export class OutputTail {
  #bytes = Buffer.alloc(0);

  add(chunk: Buffer): void {
    this.#bytes = Buffer.concat([this.#bytes, chunk.subarray(-MAX_BYTES)]).subarray(-MAX_BYTES);
  }

  /** Safe for a terminal and for XML. */
  lines(): string[] {
    const lines = stripVTControlCharacters(this.#bytes.toString()).split(/[\r\n]+/);
    const filled = lines.map((line) => line.replaceAll('\t', '  ').trimEnd()).filter((line) => line !== '');
    return filled.slice(-MAX_LINES).map(printable);
  }
}
