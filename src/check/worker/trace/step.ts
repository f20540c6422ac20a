/** What one of the client's own writes is, with its values left out. */
export interface Write {
  /** Equal for writes that differ only in their values. It is hashed, and never shown. */
  kind: string;
  /** A wider kind, for names that turn out to be values, such as a file for each customer. */
  family?: string;
  /** To follow "after" or "before": verbs and names, never values. `#` stands for its number, if it is `numbered`. */
  label: string;
  /** Its bytes do not show what it does. A `commit` is at least known to be a whole one. */
  numbered?: 'commit' | 'opaque';
  /** The file that it adds to, below the state folder if it is there. */
  file?: string;
  /** Likewise, the file that it empties. */
  emptied?: string;
  /** It goes to a store: through our relay, or past it. */
  toStore?: 'relayed' | 'direct';
}

/** A write in a run. */
export interface Step extends Write {
  /** Whose it is, if the client has named services. */
  service?: string;
  /** Who made it, unless it was relayed. */
  thread?: number;
  /** How many calls to Noryo came before it. */
  afterCalls: number;
}

/** Numbers, UUIDs and random names, which differ from row to row or from run to run. */
export function withoutValues(name: string): string {
  return name.replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|[a-z]*\d[a-z\d]*/gi, '*').replace(/\*([-_.:]?\*)+/g, '*');
}
