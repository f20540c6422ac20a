const CELL = { width: 8.4, height: 20 };
const MARGIN = 14;
const BACKGROUND = '#16181d';
const FOREGROUND = '#dfe3ea';
/** By SGR code. */
const COLOURS: Record<number, string> = { 30: BACKGROUND, 31: '#ff7b72', 32: '#6fdd8b', 35: '#d2a8ff', 36: '#56d4dd' };
const BACKGROUNDS: Record<number, string> = { 103: '#f5d76e' };

interface Pen {
  colour?: string;
  background?: string;
  isBold?: boolean;
  isDim?: boolean;
  isInverse?: boolean;
}

/** A terminal's lines, of narrow characters and basic colours, as a picture. */
export function terminalSvg(lines: string[], columns: number, title: string): string {
  const [width, height] = [xOf(columns) + MARGIN, lines.length * CELL.height + 2 * MARGIN];
  const font = `font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" ${font}>`,
    `<title>${escaped(title)}</title>`,
    `<rect width="100%" height="100%" rx="10" fill="${BACKGROUND}"/>`,
    ...lines.flatMap((line, row) => drawLine(line, MARGIN + row * CELL.height)),
    '</svg>\n',
  ].join('\n');
}

function drawLine(line: string, top: number): string[] {
  let pen: Pen = {};
  let column = 0;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: it splits text from its colour codes
  return line.split(/\x1b\[(\d+)m/).flatMap((part, index) => {
    if (index % 2 === 1) {
      pen = { ...pen, ...changeOf(Number(part)) };
      return [];
    }
    column += part.length;
    return drawRun(part, column - part.length, top, pen);
  });
}

function changeOf(code: number): Pen {
  if (code === 1) return { isBold: true };
  if (code === 2) return { isDim: true };
  if (code === 22) return { isBold: false, isDim: false };
  if (code === 7 || code === 27) return { isInverse: code === 7 };
  if (code === 39 || code in COLOURS) return { colour: COLOURS[code] };
  if (code === 49 || code in BACKGROUNDS) return { background: BACKGROUNDS[code] };
  throw new Error(`the picture has no colour for code ${code}`);
}

/** Each word is placed by itself, so that the columns hold in whatever font the reader has. */
function drawRun(text: string, column: number, top: number, pen: Pen): string[] {
  const { colour = FOREGROUND, background } = pen;
  const [ink, paper] = pen.isInverse ? [background ?? BACKGROUND, colour] : [colour, background];
  const paint = `fill="${ink}"${pen.isBold ? ' font-weight="bold"' : ''}${pen.isDim ? ' opacity=".5"' : ''}`;
  const box = (from: number, length: number, y: number, height: number): string =>
    `x="${xOf(from)}" y="${y}" width="${(length * CELL.width).toFixed(1)}" height="${height}"`;
  const words = [...text.matchAll(/─+|[^\s─]+/g)].map(({ 0: word, index }) =>
    word.startsWith('─')
      ? `<rect ${box(column + index, word.length, top + CELL.height / 2, 1)} ${paint}/>`
      : `<text x="${xOf(column + index)}" y="${top + 15}" ${paint}>${escaped(word)}</text>`,
  );
  return paper && text
    ? [`<rect ${box(column, text.length, top + 1, CELL.height - 2)} rx="2" fill="${paper}"/>`, ...words]
    : words;
}

function xOf(column: number): number {
  return Number((MARGIN + column * CELL.width).toFixed(1));
}

function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}
