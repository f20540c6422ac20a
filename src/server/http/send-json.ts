import type { ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';

const CHUNK_LENGTH = 64 * 1024;

/** Sends an object as JSON, its lists no faster than the caller reads them. As one text, a full journal would not fit in memory. */
export async function sendJson(response: ServerResponse, value: object): Promise<void> {
  response.setHeader('Content-Type', 'application/json; charset=utf-8');
  const chunks = chunksOf(value);
  const first = chunks.next().value ?? '';
  if (first.length < CHUNK_LENGTH) return void response.end(first);
  response.write(first);
  try {
    await pipeline(Readable.from(chunks, { objectMode: false }), response);
  } catch (error) {
    // A caller may leave before the end.
    if ((error as NodeJS.ErrnoException).code !== 'ERR_STREAM_PREMATURE_CLOSE') throw error;
  }
}

/** Only the last chunk is shorter than `CHUNK_LENGTH`. */
function* chunksOf(value: object): Generator<string, undefined> {
  let chunk = '{';
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  for (const [place, [name, member]] of members.entries()) {
    chunk += `${place > 0 ? ',' : ''}${JSON.stringify(name)}:`;
    if (!Array.isArray(member)) {
      chunk += JSON.stringify(member);
      continue;
    }
    chunk += '[';
    for (const [index, item] of member.entries()) {
      chunk += `${index > 0 ? ',' : ''}${JSON.stringify(item)}`;
      if (chunk.length < CHUNK_LENGTH) continue;
      yield chunk;
      chunk = '';
    }
    chunk += ']';
  }
  yield `${chunk}}`;
}
