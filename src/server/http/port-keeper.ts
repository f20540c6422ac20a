import { InputError } from '../../base/input/input-error.ts';
import { after } from '../../base/time/real-time.ts';
import type { Simulation } from '../../simulator/simulation.ts';
import type { Listener } from './listener.ts';

const RETRY_MS = 250;

/** Keeps a port closed for as long as a rule wants it so, and open otherwise. */
export class PortKeeper {
  #opening: Promise<void> | undefined;
  #loss: InputError | undefined;
  #cancelRetry: (() => void) | undefined;

  constructor(
    private readonly listener: Listener,
    private readonly port: number,
    private readonly simulation: Simulation,
  ) {
    simulation.workspaces.portRules.onChange = () => this.#follow();
    this.#follow();
  }

  /** Resolves once the port is as the rules want it. Rejects if something else has taken it. */
  async settled(): Promise<void> {
    this.#follow();
    await this.#opening;
    if (this.#loss) throw this.#loss;
  }

  /** Call it once the simulation has closed. */
  async stop(): Promise<void> {
    this.#cancelRetry?.();
    await this.#opening;
    await this.listener.stop();
  }

  #follow(): void {
    if (this.#opening || this.simulation.isClosed) return;
    this.#cancelRetry?.();
    if (this.simulation.workspaces.portRules.isPortClosed) {
      if (this.listener.isOpen) this.listener.pause();
    } else if (!this.listener.isOpen) this.#opening = this.#open();
  }

  async #open(): Promise<void> {
    const failure = await this.listener.resume().catch((error: NodeJS.ErrnoException) => error);
    this.#opening = undefined;
    if (this.simulation.isClosed) return;
    if (failure) return this.#noteLoss(failure);
    this.#loss = undefined;
    this.#follow();
    this.simulation.events.emit('change');
  }

  #noteLoss({ code }: NodeJS.ErrnoException): void {
    this.#cancelRetry = after(RETRY_MS, () => this.#follow());
    if (this.#loss) return;
    const message = `port ${this.port} was taken while refuse-connections had it closed (${code}). Stop what has it, and the simulator will open it again.`;
    this.#loss = new InputError(message, { status: 409, code: 'port_taken' });
    this.simulation.onCrash(this.#loss);
  }
}
