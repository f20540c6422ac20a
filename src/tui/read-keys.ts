import { emitKeypressEvents, type Interface, type Key } from 'node:readline';
import type { ReadStream } from 'node:tty';

const ESC = '\x1b';
/** How long a lone Esc waits to see whether it began an arrow key. Node's own half second would be felt. */
const ESCAPE_WAIT_MS = 15;

interface Listeners {
  /** One character, or a name such as `enter`, `pageup`, `shift-tab` or `ctrl-c`. */
  onKey(key: string): void;
  onPaste(text: string): void;
}

/**
 * Reads the keyboard a key at a time, where ink's `useInput` gives fast typing as one string.
 * Returns the function that puts the terminal's mode back.
 */
export function readKeys(input: ReadStream, { onKey, onPaste }: Listeners): () => void {
  let pasted: string | null = null;

  function onKeypress(_: unknown, key: Key): void {
    if (key.name === 'paste-start') pasted = '';
    else if (pasted === null) for (const name of namesOf(key)) onKey(name);
    else if (key.name !== 'paste-end') pasted += key.sequence;
    else {
      onPaste(pasted);
      pasted = null;
    }
  }

  emitKeypressEvents(input, { escapeCodeTimeout: ESCAPE_WAIT_MS } as unknown as Interface);
  input.setRawMode(true).on('keypress', onKeypress).resume();
  return () => void input.off('keypress', onKeypress).setRawMode(false).pause();
}

function namesOf({ sequence = '', name = '', ctrl, shift }: Key): string[] {
  // Esc and the key after it, read together, look like Alt and that key.
  const escapes = escapesBefore(sequence);
  const rest = sequence.slice(escapes);
  const names: string[] = Array(escapes).fill('escape');
  if (rest === '') return names;
  if (/^\P{Cc}$/u.test(rest)) return [...names, rest];
  return [...names, `${ctrl ? 'ctrl-' : shift ? 'shift-' : ''}${name === 'return' ? 'enter' : name || 'unknown'}`];
}

/** How many of the leading Esc bytes are keys of their own, and not the start of a sequence such as an arrow's. */
function escapesBefore(sequence: string): number {
  const count = sequence.length - sequence.replaceAll(ESC, '').length;
  return /^[[O]./.test(sequence.slice(count)) ? count - 1 : count;
}
