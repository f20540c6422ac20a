import chalk from 'chalk';
import type { Command } from 'commander';
import { InputError } from '../input/input-error.ts';
import { findName } from '../input/names.ts';
import { ownCommand } from '../input/own-command.ts';
import { printable } from '../input/printable.ts';
import { hasTerminal } from '../report/terminal.ts';
import { EXIT } from './exit-codes.ts';

export function addWorkshop(program: Command): void {
  program
    .command('workshop')
    .description('guided lessons, and an exercise')
    .argument('[lesson]', 'its number; or init, to write the exercise')
    .argument('[folder]', 'where init writes it')
    .action(async (lesson?: string, folder?: string) => {
      if (lesson !== undefined && findName(lesson, ['init'])) return init(folder);
      if (folder !== undefined)
        throw new InputError(`only init takes a folder. Try: ${ownCommand(['workshop', 'init', folder])}`);
      return teach(lesson);
    });
}

async function init(folder: string | undefined): Promise<void> {
  if (!folder?.trim())
    throw new InputError(`name a new folder for the exercise, as in: ${ownCommand()} workshop init my-client`);
  const { writeExercise } = await import('../steps/exercise.ts');
  console.log(`Wrote ${writeExercise(folder).join(', ')} to ${printable(folder)}.`);
  console.log(
    `In that folder, mend client.mjs until this passes:\n\n  ${chalk.cyan(`${ownCommand(['check'], folder)} --jobs 4 --time-limit 15s -- node client.mjs`)}`,
  );
}

async function teach(typed: string | undefined): Promise<void> {
  const { findLesson, lessons } = await import('../steps/lessons.ts');
  const { LessonPrinter, lessonList } = await import('../report/lesson-text.ts');
  const all = lessons();
  if (typed === undefined) return console.log(lessonList(all));

  const lesson = findLesson(typed, all);
  const { playSteps } = await import('../steps/play-steps.ts');
  const { keyboardLearner, LeftLesson } = await import('./keyboard-learner.ts');
  const learner = hasTerminal() ? keyboardLearner() : null;
  const printer = new LessonPrinter(lesson, learner);
  try {
    process.exitCode = (await playSteps(lesson, printer)) ? EXIT.pass : EXIT.fail;
    const score = learner ? `You predicted ${printer.right} of ${printer.asked}. ` : '';
    const next = lesson === all.at(-1) ? 'init my-client' : lesson.lesson.number + 1;
    console.log(`\n${score}Next: ${chalk.cyan(`${ownCommand()} workshop ${next}`)}`);
  } catch (error) {
    if (!(error instanceof LeftLesson)) throw error;
    console.log();
  } finally {
    learner?.close();
  }
}
