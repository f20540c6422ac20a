import { execa } from 'execa';

/** Signals a process that leads its own group, that group, and any `descendants` besides. */
export function endProcessTree(pid: number, signal: NodeJS.Signals, descendants: number[] = []): void {
  for (const target of [-pid, ...descendants]) {
    try {
      process.kill(target, signal);
    } catch {
      // It has ended already.
    }
  }
}

/** A process and all below it. A child may have made a group of its own, and only its parentage then gives it away. */
export async function processTree(pid: number): Promise<number[]> {
  const { stdout = '' } = await execa('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { reject: false });
  const processes = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const tree = new Set([pid]);
  for (const member of tree) {
    for (const [child, parent] of processes) if (child && parent === member) tree.add(child);
  }
  return [...tree];
}
