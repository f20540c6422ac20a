import { STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import { uniqueId } from '../../base/chance/unique-id.ts';
import { DEFAULT_SCOPE, readCredential } from '../../noryo/contract/credential.ts';
import { problem, problemBody } from '../../noryo/contract/problem.ts';
import type { Stray } from '../../simulator/journal/attempt.ts';
import type { Simulation } from '../../simulator/simulation.ts';
import { connections } from './connection.ts';

/** The first byte of a TLS connection. */
export const TLS_HANDSHAKE = 0x16;
const INVALID_KEY = problem('invalid_idempotency_key', 'the Idempotency-Key has a control character in it');
const STATUSES: Record<string, number> = { HPE_HEADER_OVERFLOW: 431, HPE_CHUNK_EXTENSIONS_OVERFLOW: 413 };

interface ParseError extends NodeJS.ErrnoException {
  rawPacket?: Buffer;
  bytesParsed?: number;
}

/** Answers what Node's parser has refused, and ends the connection. */
export function refuseUnreadable(simulation: Simulation, error: ParseError, socket: Socket): void {
  const { code = '', rawPacket, bytesParsed } = error;
  const { response } = connections.get(socket) ?? {};
  const packet = rawPacket?.toString('latin1') ?? '';
  // Write nothing while an earlier request is unanswered: the client would take it for that request's answer.
  const isOurTurn = !response || response.writableFinished || !(response.req.complete || response.headersSent);
  const answer = (status: number, headers = '', body = ''): void => {
    if (!isOurTurn || !socket.writable) return;
    socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n${headers}\r\n${body}`);
  };

  if (/(^|\n)idempotency-key:[^\n]*$/i.test(packet.slice(0, bytesParsed)) && code !== 'HPE_HEADER_OVERFLOW') {
    const { workspace } = readCredential(/\nauthorization: *(.*)/i.exec(packet)?.[1]) ?? DEFAULT_SCOPE;
    const requestId = noteFailure(simulation, 'unreadable-request', INVALID_KEY.detail, workspace);
    const body = problemBody(INVALID_KEY, requestId);
    const headers = `Content-Type: application/problem+json\r\nNoryo-Request-Id: ${requestId}\r\nContent-Length: ${body.length}\r\n`;
    answer(400, headers, body);
  } else {
    if (!response && rawPacket?.[0] === TLS_HANDSHAKE) {
      noteFailure(simulation, 'handshake-failed', 'the client spoke TLS, but the simulator runs without --https');
    }
    answer(STATUSES[code] ?? 400);
  }
  socket.destroy();
}

/** Journals something that never became a request, and returns its id. */
export function noteFailure(
  simulation: Simulation,
  reason: Stray['reason'],
  cause: string,
  workspace: string = DEFAULT_SCOPE.workspace,
): string {
  const requestId = uniqueId('req');
  try {
    if (!simulation.isClosed) simulation.noteStray({ requestId, workspace, method: '', path: '', reason, cause });
  } catch (error) {
    simulation.onCrash(error);
  }
  return requestId;
}
