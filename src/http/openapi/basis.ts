/** Marks a part of the Merchant API's description with the rule of docs/fidelity.md that it rests on. */
export function basis(rule: string, text = ''): { description: string; 'x-assumed'?: string; 'x-documented'?: string } {
  const description = `${text} (${labelOf(rule)})`.trim();
  return rule.startsWith('A') ? { description, 'x-assumed': rule } : { description, 'x-documented': rule };
}

export function labelOf(rule: string): string {
  return `${rule.startsWith('A') ? 'assumed' : 'documented'}: ${rule}`;
}
