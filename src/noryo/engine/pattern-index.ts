import { wildcard } from '../../base/input/wildcard.ts';

const MAX_ANCHOR_LENGTH = 8;

/**
 * Finds the first of many wildcard patterns that a text fits, without trying them all.
 * Each pattern is filed under an anchor: a few of its literal characters, which any text that fits it must contain.
 */
export class PatternIndex {
  /** The places of the patterns under each anchor, in rising order. */
  readonly #placesByAnchor = new Map<string, number[]>();
  readonly #anchorLengths = new Set<number>();

  constructor(private readonly patterns: readonly string[]) {
    for (const [place, pattern] of patterns.entries()) {
      const anchor = this.#leastUsedAnchor(pattern);
      const places = this.#placesByAnchor.get(anchor);
      if (places) places.push(place);
      else this.#placesByAnchor.set(anchor, [place]);
      this.#anchorLengths.add(anchor.length);
    }
  }

  /** The place of the first pattern that fits, or -1. */
  firstFit(text: string): number {
    let first = this.patterns.length;
    for (const places of this.#candidates(text)) {
      const found = places.find((place) => place >= first || wildcard(this.patterns[place] as string)(text));
      first = Math.min(first, found ?? first);
    }
    return first < this.patterns.length ? first : -1;
  }

  #candidates(text: string): Set<number[]> {
    const candidates = new Set<number[]>();
    for (const length of this.#anchorLengths) {
      for (let start = 0; start + length <= text.length; start += 1) {
        const places = this.#placesByAnchor.get(text.slice(start, start + length));
        if (places) candidates.add(places);
      }
    }
    return candidates;
  }

  /** Patterns that share most of their text are thereby filed under the part in which they differ. */
  #leastUsedAnchor(pattern: string): string {
    let best = { anchor: '', uses: Number.POSITIVE_INFINITY };
    for (const piece of pattern.split('*').filter(Boolean)) {
      const length = Math.min(piece.length, MAX_ANCHOR_LENGTH);
      for (let start = 0; start + length <= piece.length; start += 1) {
        const anchor = piece.slice(start, start + length);
        const uses = this.#placesByAnchor.get(anchor)?.length ?? 0;
        if (uses === 0) return anchor;
        if (uses < best.uses) best = { anchor, uses };
      }
    }
    return best.anchor;
  }
}
