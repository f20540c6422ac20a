import { requireName } from '../base/input/names.ts';

/** The exercise in one language. Its files are in `workshop/`. */
export interface Language {
  client: string;
  solution: string;
  /** Runs a source file, so that an edit needs no build before the next check. */
  runner: string[];
  /** Each run takes seconds to start. */
  isCompiled?: boolean;
}

const LANGUAGES = {
  js: { client: 'client.mjs', solution: 'solution.mjs', runner: ['node'] },
  python: {
    client: 'client.py',
    solution: 'solution.py',
    runner: [process.platform === 'win32' ? 'python' : 'python3'],
  },
  java: { client: 'Client.java', solution: 'Solution.java', runner: ['java'], isCompiled: true },
  go: { client: 'client.go', solution: 'solution.go', runner: ['go', 'run'], isCompiled: true },
} satisfies Record<string, Language>;

const NAMES = Object.keys(LANGUAGES) as (keyof typeof LANGUAGES)[];

/** "javascript" would otherwise be offered "java" as the nearest name. */
const OTHER_NAMES = new Map([
  ['javascript', 'js'],
  ['node', 'js'],
  ['py', 'python'],
  ['golang', 'go'],
]);

export function findLanguage(typed: string): Language {
  return LANGUAGES[requireName('language', OTHER_NAMES.get(typed.toLowerCase()) ?? typed, NAMES)];
}
