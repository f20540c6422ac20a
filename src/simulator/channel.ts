import type { Outcome, Success } from '../noryo/contract/backend.ts';
import type { DeliveryFault } from './faults/fault.ts';
import type { ClientSaw } from './journal/attempt.ts';

/** What went out. The status is null if nothing did. */
export type Sent = Pick<ClientSaw, 'status' | 'body' | 'retryAfterMs'> & { code?: string };

/** A TCP connection to the simulator, by its two ends. */
export interface Ports {
  clientPort: number;
  serverPort: number;
}

/** An attempt's connection, as far as the simulator needs it. */
export interface Channel {
  deliver(outcome: Outcome, fault?: DeliveryFault): Sent;
  /** Spreads the answer over `overMs`, and keeps the result up to date. Calls back as the last byte is written. */
  trickle(outcome: Outcome, overMs: number, onWritten: () => void): Sent;
  /** A result's body as it would be sent, if a wire changes that. */
  wireResponse?(success: Success): string | undefined;
  /** The ports at its two ends. Null once it has closed. */
  ports?(): Ports | null;
  close(how: 'reset' | 'clean'): void;
  /** Calls back if the connection closes before a whole answer has gone out. */
  onClosed(callback: () => void): void;
}
