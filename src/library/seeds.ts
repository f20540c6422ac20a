import { ALL } from '../simulator/workspaces.ts';
import type { Transport } from './transport.ts';

/** Caches each workspace's seed, because `sim.seed` is synchronous. A simulator's handles share one. */
export class Seeds {
  readonly #known = new Map<string, number>();

  constructor(private readonly transport: Transport) {}

  of(workspace: string): number {
    return this.#known.get(workspace) ?? this.#known.get(ALL) ?? Number.NaN;
  }

  /** Never rejects: a wrong token is reported by the user's first call. */
  async refresh(workspace: string): Promise<void> {
    const answer = await this.transport('seed', { query: { workspace } }).catch(() => null);
    if (answer) this.#known.set(workspace, answer.seed);
  }

  /** After a call that may have changed this workspace's seed or, for `*`, that of every workspace. */
  async changed(workspace: string): Promise<void> {
    for (const name of workspace === ALL ? [...this.#known.keys()] : [workspace]) await this.refresh(name);
  }
}
