import { printable } from '../../base/input/printable.ts';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

/** Markup of our own. Any other value in a template is escaped. */
export class Html {
  constructor(readonly markup: string) {}
}

export type Content = Html | string | number | false | null | undefined | readonly Content[];

/** A template's own line breaks and indentation are left out. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(parts.map((part, index) => part.replace(/\n\s*/g, '') + markupOf(values[index])).join(''));
}

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(markupOf).join('');
  if (content === false || content === null || content === undefined) return '';
  return escaped(String(content).split('\n'));
}

/** Lines as text in HTML or XML. */
export function escaped(lines: string[]): string {
  return lines
    .map(printable)
    .join('\n')
    .replace(/[&<>"']/g, (character) => ENTITIES[character] as string);
}
