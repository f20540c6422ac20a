/**
 * Whether a text fits a pattern in which `*` stands for any run of characters.
 * It finds each piece in turn, because a regular expression could backtrack without end on a pattern with many stars.
 */
export function wildcard(pattern: string): (text: string) => boolean {
  const [head = '', ...pieces] = pattern.split('*');
  const tail = pieces.pop();
  return (text) => {
    if (tail === undefined) return text === head;
    let end = text.startsWith(head) ? head.length : Number.POSITIVE_INFINITY;
    for (const piece of pieces) {
      const start = text.indexOf(piece, end);
      if (start < 0 || start < end) return false;
      end = start + piece.length;
    }
    return end <= text.length - tail.length && text.endsWith(tail);
  };
}
