import type { Trial } from './trial.ts';

export const happyPath: Trial = {
  name: 'happy-path',
  about: 'Nothing fails. The other trials are compared with this one.',
};
