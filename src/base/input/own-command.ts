import { existsSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { packagePath } from '../../package-root.ts';
import { shellLine } from './shell-line.ts';

const NAME = 'noryo-sim';
const RUNNERS: Record<string, string[]> = { npm: ['npx'], pnpm: ['pnpm', 'exec'], yarn: ['yarn'] };

/**
 * A command of ours for a hint, which starts the way that this process was started and so works when pasted.
 * @param folder Where it will be pasted.
 */
export function ownCommand(args: string[] = [], folder = '.'): string {
  return shellLine([...launcher(resolve(folder)), ...args]);
}

function launcher(folder: string): string[] {
  const script = realpathSync(packagePath(`bin/${NAME}.js`));
  if (isOnPath(script)) return [NAME];
  const runner = RUNNERS[process.env.npm_config_user_agent?.split('/')[0] ?? ''];
  // Outside the project that has us, npx would fetch whatever has our name in the registry.
  if (runner && isInProject(script) && contains(process.cwd(), folder)) return [...runner, NAME];
  return ['node', contains(folder, script) ? relative(folder, script) : script];
}

function isOnPath(script: string): boolean {
  // A package manager adds these folders for this process alone.
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => !/node_modules[\\/]\.bin/.test(folder));
  // On Windows npm installs no link, but a batch file beside its node_modules.
  const entry = process.platform === 'win32' ? `node_modules/${NAME}/bin/${NAME}.js` : NAME;
  return folders.map((folder) => join(folder, entry)).some((file) => existsSync(file) && realpathSync(file) === script);
}

/** The project is the one that installed us, or else our own clone. Yarn's Plug'n'Play runs only inside one. */
function isInProject(script: string): boolean {
  const [project = ''] = resolve(script, '../..').split(`${sep}node_modules${sep}`);
  return 'pnp' in process.versions || contains(project, process.cwd());
}

function contains(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}
