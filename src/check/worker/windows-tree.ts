import type { ChildProcess } from 'node:child_process';
import { execaSync } from 'execa';
import type { Signal } from './program.ts';

/** As `ProcessTree`, for Windows, which has no process groups and no SIGTERM: a kill of either kind ends the tree at once, and nothing pauses it. */
export class WindowsTree {
  constructor(private readonly leader: Pick<ChildProcess, 'pid' | 'exitCode' | 'signalCode' | 'kill'>) {}

  signal(signal: Signal): void {
    if (signal === 'SIGSTOP' || signal === 'SIGCONT') return;
    const { pid, exitCode, signalCode } = this.leader;
    // taskkill finds a tree only through its living leader, and the id of a dead one may be another's by now.
    if (exitCode !== null || signalCode !== null) return;
    const { failed } = execaSync('taskkill', ['/pid', String(pid), '/t', '/f'], { reject: false, stdio: 'ignore' });
    if (failed) this.leader.kill('SIGKILL');
  }

  /** Nothing outlasts a signal. */
  async ended(): Promise<void> {}
}
