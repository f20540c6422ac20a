import { hash, randomInt } from 'node:crypto';

/**
 * A number in [0, 1) that depends on the seed and the inputs alone.
 * A generator would make each draw depend on those before it, and so on how concurrent attempts interleave.
 */
export function draw(seed: number, ...inputs: (string | number)[]): number {
  return hash('sha256', JSON.stringify([seed, ...inputs]), 'buffer').readUIntBE(0, 6) / 2 ** 48;
}

/** Short enough to read off a screen and type again. */
export function randomSeed(): number {
  return randomInt(1_000_000);
}
