/** A line that one of the client's processes printed, safe for a terminal and for XML. */
export interface PrintedLine {
  /** On the scale of an attempt's `arrivedMs`. */
  atMs: number;
  /** Whose it is, such as `worker`, `service 2` or `--assert`. */
  name: string;
  text: string;
}

const ERROR = /error|exception|fatal|panic|fail|refused|denied|cannot|not found|no such/i;
const STACK_FRAME = /^\s+(at |File ")/;
/** Room is always kept for the last lines, which show the outcome. */
const ROOM_FOR_THE_END = 2;
/** The budget for the chosen lines. `spare` lets two very long ones through. */
const CHARACTERS = { forEachLine: 80, spare: 4000 };

export function looksLikeAnError(text: string): boolean {
  return ERROR.test(text) && !STACK_FRAME.test(text);
}

/**
 * Picks the lines to show when not all fit, in their order. Node puts an error above its stack and Python below,
 * so errors are picked wherever they stand. Before `sinceMs`, only errors are picked.
 */
export function mostTelling(lines: readonly PrintedLine[], most: number, sinceMs = -Infinity): PrintedLine[] {
  const recent = lines.filter(({ atMs }) => atMs >= sinceMs);
  const errors = distinctErrors(recent);
  const details = recent.filter((_, place) => errors.has(recent[place - 1] as PrintedLine));
  const isProse = ({ text }: PrintedLine): boolean => !STACK_FRAME.test(text);
  const [first, ...later] = errors;
  const byWorth = [
    ...(first ? [first, ...later.reverse()] : []).slice(0, Math.max(1, most - ROOM_FOR_THE_END)),
    ...recent.filter(isProse).slice(-ROOM_FOR_THE_END),
    ...details.filter(isProse).reverse(),
    ...recent.filter(isProse).reverse(),
    ...recent.toReversed(),
    ...distinctErrors(lines.filter(({ atMs }) => atMs < sinceMs)),
  ];
  const chosen = new Set<PrintedLine>();
  let room = most * CHARACTERS.forEachLine + CHARACTERS.spare;
  for (const line of new Set(byWorth)) {
    if (chosen.size === most || line.text.length > room) continue;
    chosen.add(line);
    room -= line.text.length;
  }
  return lines.filter((line) => chosen.has(line));
}

/** The first line of each error. Lines that differ only in digits are the same error. */
function distinctErrors(lines: readonly PrintedLine[]): Set<PrintedLine> {
  const firsts = new Map<string, PrintedLine>();
  for (const line of lines.filter(({ text }) => looksLikeAnError(text))) {
    const shape = line.text.replace(/\d+/g, '');
    if (!firsts.has(shape)) firsts.set(shape, line);
  }
  return new Set(firsts.values());
}

const QUOTE = ' It printed:\n';

/** A sentence of ours, and then what a process printed. No message quotes a process in any other way, so a report can leave that out. */
export function quoting(sentence: string, printed: readonly string[]): string {
  return printed.length > 0 ? sentence + QUOTE + printed.map((line) => `  ${line}`).join('\n') : sentence;
}

export function withoutQuote(message: string): string {
  return message.split(QUOTE, 1)[0] as string;
}
