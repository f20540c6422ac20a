import { readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';

if (process.argv.includes('--if-stale') && isFresh()) process.exit();
const { build } = await import('tsdown');

// The old build stays usable until the new one is whole.
const outDir = 'dist.next';
const shared = { config: false, clean: false, outDir, platform: 'node', target: 'node20.19', logLevel: 'error' };
// Each file to find and read slows a launch, so these packages are bundled, and all that a plain `serve` needs is one file.
const forServe = ['express', 'commander', 'chalk', 'lossless-json', 'fastest-levenshtein'];
const forCheck = ['zod', 'execa', 'yaml', 'cli-truncate', 'string-width', 'wrap-ansi'];
const forLaunch = {
  deps: { alwaysBundle: [...forServe, ...forCheck], onlyBundle: false },
  outputOptions: { codeSplitting: { groups: [{ name: 'launch', tags: ['$initial'] }] } },
};
// Jest's jsdom environment lacks these globals, which the trials and execa use.
const inject = {
  TextDecoder: ['node:util', 'TextDecoder'],
  TextEncoder: ['node:util', 'TextEncoder'],
  setImmediate: ['node:timers', 'setImmediate'],
};
const forJest = {
  inputOptions: { transform: { inject } },
  // A part that was loaded after jest.resetModules() would bring a second copy of our classes.
  outputOptions: (options, _format, { cjsDts }) => (cjsDts ? options : { ...options, codeSplitting: false }),
  // Jest cannot read these ES modules. Under jsdom it would pick yaml's build for browsers, which is one too.
  deps: { alwaysBundle: ['yaml', 'chalk', 'cli-truncate', 'execa', 'string-width', 'wrap-ansi'], onlyBundle: false },
};

rmSync(outDir, { recursive: true, force: true });
const [[command], , [commonJs]] = await Promise.all([
  build({ ...shared, ...forLaunch, entry: { cli: 'src/cli/main.ts' }, dts: false }),
  build({ ...shared, entry: { index: 'src/library/index.ts', vitest: 'src/library/vitest.ts' }, dts: true }),
  // Jest's default mode cannot require an ES module.
  build({ ...shared, ...forJest, entry: { index: 'src/library/index.ts' }, format: 'cjs', dts: true }),
]);
const bundled = [...command.chunks, ...commonJs.chunks].flatMap(({ moduleIds = [] }) => moduleIds);
writeFileSync(`${outDir}/bundled-licences.txt`, licencesOf(bundled));
rmSync('dist', { recursive: true, force: true });
renameSync(outDir, 'dist');

/** Whether the build is newer than all that it is made from. */
function isFresh() {
  const sources = readdirSync('src', { recursive: true }).map((name) => `src/${name}`);
  const changedMs = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const builtMs = changedMs('dist/bundled-licences.txt');
  return [...sources, 'package.json', 'package-lock.json', 'scripts/build.mjs'].every(
    (file) => changedMs(file) < builtMs,
  );
}

function licencesOf(modules) {
  const folders = new Set(modules.flatMap((id) => /.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []));
  const notices = [...folders].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    const file = readdirSync(folder).find((candidate) => /^licen[cs]e/i.test(candidate));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8') : ''}\n`;
  });
  return notices.sort().join('\n');
}
