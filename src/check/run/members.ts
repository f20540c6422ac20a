import type { Transcript } from '../worker/transcript.ts';
import type { Member } from './client-process.ts';
import type { RunOptions, RunPlan } from './run-options.ts';

/** The processes of a run, in the order in which they start. There is a replica for each set of variables. */
export function membersOf(
  { services, command, guard }: Pick<RunOptions, 'services' | 'command' | 'guard'>,
  { wrapWorker = (program) => program }: RunPlan,
  envs: Member['env'][],
  transcript: Transcript,
  isFirstRun: boolean,
): Member[] {
  const programs = [
    ...services.map(({ name, program, ready }) => ({ role: 'service' as const, service: name, program, ready })),
    ...(command ? [{ role: 'command' as const, service: undefined, program: command }] : []),
  ];
  return envs.flatMap((env, place) =>
    programs.map((one): Member => {
      const { role, service } = one;
      const program = guard?.confined(one.program, isFirstRun) ?? one.program;
      const name = nameOf({ role, service, replica: place + 1 });
      const makesCalls = role === 'service' || services.length === 0;
      return {
        ...one,
        name,
        replica: place + 1,
        program: makesCalls ? wrapWorker(program, service) : program,
        env,
        makesCalls,
        listener: () => transcript.listener(envs.length > 1 ? name : (service ?? role)),
      };
    }),
  );
}

export function nameOf({ role, service, replica }: Pick<Member, 'role' | 'service' | 'replica'>): string {
  return `${service ?? role} ${replica}`;
}
