import chalk from 'chalk';
import type { Command } from 'commander';
import { InputError } from '../base/input/input-error.ts';
import { findName } from '../base/input/names.ts';
import { ownCommand } from '../base/input/own-command.ts';
import { printable } from '../base/input/printable.ts';
import { shellLine } from '../base/input/shell-line.ts';
import { hasTerminal } from '../report/terminal.ts';
import { EXIT } from './output.ts';

export function addWorkshop(program: Command): void {
  program
    .command('workshop')
    .description('guided lessons, and an exercise')
    .argument('[lesson]', 'its number; or init, to write the exercise')
    .argument('[folder]', 'where init writes it')
    .option('--language <name>', 'for init: js (default), python, java or go')
    .action(async (lesson: string | undefined, folder: string | undefined, { language }: { language?: string }) => {
      if (lesson !== undefined && findName(lesson, ['init'])) return init(folder, language);
      if (folder === undefined && language === undefined) return teach(lesson);
      const extra = folder === undefined ? '--language' : 'a folder';
      throw new InputError(`only init takes ${extra}. Try: ${initCommand(folder, language)}`);
    });
}

function initCommand(folder = 'my-client', language?: string): string {
  return ownCommand(['workshop', 'init', folder, ...(language ? ['--language', language] : [])]);
}

async function init(folder: string | undefined, languageName: string | undefined): Promise<void> {
  const { findLanguage } = await import('../workshop/languages.ts');
  const language = findLanguage(languageName ?? 'js');
  if (!folder?.trim())
    throw new InputError(`name a new folder for the exercise, as in: ${initCommand(undefined, languageName)}`);
  const { exerciseCommand, writeExercise } = await import('../workshop/exercise.ts');
  console.log(`Wrote ${writeExercise(folder, language).join(', ')} to ${printable(folder)}.`);
  console.log(`${language.client} has five flaws, and README.md has hints. Mend it until this passes:\n`);
  // `cd` would take a name that starts with a dash for an option.
  const commands = [shellLine(['cd', folder.replace(/^-/, './-')]), exerciseCommand(folder, language)];
  for (const command of commands) console.log(`  ${chalk.cyan(command)}`);
}

async function teach(typed: string | undefined): Promise<void> {
  const { findLesson, lessons } = await import('../workshop/lessons.ts');
  const { LessonPrinter, lessonList } = await import('../report/lesson-text.ts');
  const all = lessons();
  if (typed === undefined) return console.log(lessonList(all));

  const first = findLesson(typed, all);
  const { playSteps } = await import('../workshop/play-steps.ts');
  const { keyboardLearner, LeftLesson } = await import('./keyboard-learner.ts');
  const learner = hasTerminal() ? keyboardLearner() : null;
  try {
    for (const lesson of all.slice(all.indexOf(first))) {
      const printer = new LessonPrinter(lesson, learner);
      if (!(await playSteps(lesson, printer))) process.exitCode = EXIT.fail;
      const score = learner ? `You got ${printer.right} of ${printer.asked} right. ` : '';
      const next = lesson === all.at(-1) ? 'init my-client' : lesson.lesson.number + 1;
      console.log(`\n${score}Next: ${chalk.cyan(`${ownCommand()} workshop ${next}`)}`);
      if (!learner || lesson === all.at(-1)) break;
      await learner.proceed(`Press Enter for lesson ${next}, or q to leave`);
      console.log();
    }
  } catch (error) {
    if (!(error instanceof LeftLesson)) throw error;
    console.log();
  } finally {
    learner?.close();
  }
}
