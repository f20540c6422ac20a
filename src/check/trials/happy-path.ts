import type { Trial } from './trial.ts';

/** Nothing fails. What the client does here is the baseline for every other trial. */
export const happyPath: Trial = { name: 'happy-path', play: (stage) => stage.run() };
