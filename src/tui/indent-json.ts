import { orNull } from '../base/common/or-null.ts';

const TOKEN = /"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g;
const MAX_DEPTH = 8;

/**
 * JSON with a line for each value. Anything else is returned as it is.
 * Only the spacing changes: parsing and printing would hide a repeated name, and turn 4.50 into 4.5.
 */
export function indentJson(text: string): string {
  if (orNull(() => JSON.parse(text)) === null) return text;
  let depth = 0;
  const newLine = (step: number): string => {
    depth += step;
    return `\n${'  '.repeat(Math.min(depth, MAX_DEPTH))}`;
  };
  return text.replace(TOKEN, (token) => {
    if (token === '{' || token === '[') return token + newLine(1);
    if (token === '}' || token === ']') return newLine(-1) + token;
    if (token === ',') return token + newLine(0);
    return token === ':' ? ': ' : token.trim();
  });
}
