import type { RunningServer } from '../server/http/start-server.ts';

/** Loads ink and shows the UI on this process's terminal, until the server closes. */
export async function openUi(server: RunningServer): Promise<void> {
  // React picks its build as it loads, and the development build is slow and keeps every render in memory.
  const { NODE_ENV } = process.env;
  process.env.NODE_ENV = 'production';
  const { runUi } = await import('./run-ui.tsx').finally(() => {
    if (NODE_ENV === undefined) delete process.env.NODE_ENV;
    else process.env.NODE_ENV = NODE_ENV;
  });
  // A signal may have closed the server while ink was loading.
  if (!server.simulation.isClosed) runUi(server, process.stdin, process.stdout);
}
