import { join } from 'node:path';
import { peers } from './peers.ts';
import { builtRelease } from './release.ts';
import { inRounds, printMedians, printRatio } from './rounds.ts';
import { launch, noryoSim, type Recipe, type Server } from './servers.ts';
import { wrk } from './wrk.ts';

const WARM_UP_SECONDS = 5;
const ROUND_SECONDS = 3;

export async function throughput(): Promise<void> {
  const servers: Record<string, Server> = {};
  for (const [name, recipe] of Object.entries({ 'noryo-sim': noryoSim(), ...peers() })) {
    servers[name] = await launch(recipe);
    await wrk(servers[name].url, WARM_UP_SECONDS);
  }
  const results = await inRounds(servers, 7, ({ url }) => wrk(url, ROUND_SECONDS));
  await Promise.all(Object.values(servers).map((server) => server.stop()));
  printMedians(results, 'calls a second');
  for (const peer of ['Mockoon', 'mountebank', 'node:http']) printRatio(results, 'noryo-sim', peer);
}

/** Serving and launch, beside the latest release. */
export async function servingAgainstRelease(): Promise<void> {
  const bin = join(await builtRelease(), 'bin/noryo-sim.js');
  const recipes: Record<string, Recipe> = { now: noryoSim(), release: (port) => [bin, '--quiet', '--port', `${port}`] };
  const launches = await inRounds(recipes, 21, async (recipe) => {
    const server = await launch(recipe);
    await server.stop();
    return server.launchMs;
  });
  printMedians(launches, 'ms to the first 200');
  printRatio(launches, 'now', 'release');

  const servers: Record<string, Server> = {};
  for (const [name, recipe] of Object.entries(recipes)) {
    servers[name] = await launch(recipe);
    await wrk(servers[name].url, WARM_UP_SECONDS);
  }
  const rates = await inRounds(servers, 7, ({ url }) => wrk(url, ROUND_SECONDS));
  await Promise.all(Object.values(servers).map((server) => server.stop()));
  printMedians(rates, 'calls a second');
  printRatio(rates, 'now', 'release');
}

export async function launchTime(): Promise<void> {
  const results = await inRounds({ 'noryo-sim': noryoSim(), ...peers() }, 11, async (recipe) => {
    const server = await launch(recipe);
    await server.stop();
    return server.launchMs;
  });
  printMedians(results, 'ms to the first 200');
  for (const peer of ['Mockoon', 'node:http']) printRatio(results, 'noryo-sim', peer);
}
