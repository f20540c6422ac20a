import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { printable } from '../../../base/input/printable.ts';
import { after, elapsedMs } from '../../../base/time/real-time.ts';
import { retryMarkOf } from '../trace/protocols.ts';
import { ServerWrites } from '../trace/server-writes.ts';
import type { Write } from '../trace/step.ts';
import type { Store } from './store-url.ts';

/** A server that blocks, as on a lock, is not waited for any longer. */
const APPLY_LIMIT_MS = 2000;

/** `refuse` cuts the connection before the write. A function lets the server apply it, and is called before the cut, with no answer sent. */
export type Fate = 'pass' | 'refuse' | (() => void);

/** Stands between one of the client's processes and a store. It passes on whole messages, and can fail a write. */
export class Relay {
  /** When the client last connected. */
  connectedMs: number | null = null;
  #isDown = false;
  #refusedMark: string | null = null;
  readonly #sockets = new Set<Socket>();
  readonly #server = createServer({ noDelay: true }, (client) => this.#accept(client));

  private constructor(
    readonly store: Store,
    private readonly fateOf: (write: Write) => Fate,
  ) {}

  static async open(store: Store, fateOf: (write: Write) => Fate): Promise<Relay> {
    const relay = new Relay(store, fateOf);
    await once(relay.#server.listen(0, '127.0.0.1'), 'listening');
    return relay;
  }

  get port(): number {
    return (this.#server.address() as AddressInfo).port;
  }

  /** While it is down, every connection is cut. */
  setDown(isDown: boolean): void {
    this.#isDown = isDown;
    if (isDown) for (const socket of this.#sockets) socket.destroy();
  }

  close(): void {
    this.#server.close();
    this.setDown(true);
  }

  /** A driver's own second try at a refused write is refused too, or the client's code would never meet the error. */
  #fateOfMessage(message: Buffer, write: Write): Fate {
    const mark = this.store.protocol === 'mongodb' ? retryMarkOf(message) : null;
    if (mark && mark === this.#refusedMark) {
      this.#refusedMark = null;
      return 'refuse';
    }
    const fate = this.fateOf({ ...write, toStore: 'relayed' });
    if (fate === 'refuse') this.#refusedMark = mark;
    return fate;
  }

  #accept(client: Socket): void {
    if (this.#isDown) return void client.destroy();
    this.connectedMs = elapsedMs();
    const server = connect({ ...this.store.address, noDelay: true });
    for (const socket of [client, server]) {
      this.#sockets.add(socket.on('error', () => {}).on('close', () => this.#sockets.delete(socket)));
    }
    const cut = (): void => void client.destroy();
    server.on('error', cut).pipe(client);
    // What the client sent before it left still arrives.
    const leave = (): void => void server.end().unpipe(client).resume();
    client.on('close', leave);

    const writes = new ServerWrites(printable(this.store.variable), this.store.protocol);
    const messages = splitter((bytes) => writes.lengthOf(bytes));
    client.on('data', (chunk: Buffer) => {
      server.cork();
      process.nextTick(() => server.uncork());
      for (const message of messages(chunk)) {
        const write = writes.read(message);
        const fate = write ? this.#fateOfMessage(message, write) : 'pass';
        if (fate === 'refuse') return cut();
        server.write(message);
        if (fate === 'pass') continue;
        // A server closes a connection only once it has done all that came on it.
        client.pause();
        leave();
        const cancel = after(APPLY_LIMIT_MS, () => server.destroy());
        server.off('error', cut).on('close', () => {
          cancel();
          fate();
          cut();
        });
        return;
      }
      if (!server.writableNeedDrain) return;
      client.pause();
      server.once('drain', () => client.resume());
    });
  }
}

/** Returns the function that is given each chunk, and yields the messages that it completes. */
function splitter(lengthOf: (bytes: Buffer) => number): (chunk: Buffer) => Iterable<Buffer> {
  let chunks: Buffer[] = [];
  let missing = 0;
  return function* (chunk) {
    chunks.push(chunk);
    missing -= chunk.length;
    if (missing > 0) return;
    let bytes = chunks.length > 1 ? Buffer.concat(chunks) : chunk;
    for (chunks = []; bytes.length > 0; ) {
      const length = lengthOf(bytes);
      missing = length - bytes.length;
      if (missing > 0) return void chunks.push(bytes);
      yield bytes.subarray(0, length);
      bytes = bytes.subarray(length);
    }
  };
}

/** A sentence for each store that takes no connection. */
export async function storesNotRunning(stores: Store[]): Promise<string[]> {
  const ask = async ({ address, variable }: Store): Promise<string[]> => {
    const socket = connect(address);
    const cancel = after(APPLY_LIMIT_MS, () => socket.destroy(new Error('timed out')));
    const isUp = await once(socket, 'connect').then(
      () => true,
      () => false,
    );
    cancel();
    socket.destroy();
    return isUp ? [] : [`The server in ${printable(variable)} takes no connection. Start it, or correct that URL.`];
  };
  return (await Promise.all(stores.map(ask))).flat();
}
