import chalk from 'chalk';
import { counted } from '../base/common/phrases.ts';
import { ownCommand } from '../base/input/own-command.ts';
import type { MerchantCall } from '../server/http/merchant-call.ts';
import type { Step } from '../simulator/scenario/step-schema.ts';
import { findMisses } from '../workshop/expectation.ts';
import type { Lesson } from '../workshop/lessons.ts';
import type { PlayedStep, StepReporter } from '../workshop/play-steps.ts';
import { answerLines, callLines } from './lesson-exchange.ts';
import { missLine, paragraph } from './steps-text.ts';

/** Someone at a keyboard. */
export interface Learner {
  /** Resolves with the index of the choice. */
  choose(count: number): Promise<number>;
  proceed(prompt?: string): Promise<void>;
}

/** Shows a lesson a step at a time, and keeps the score. With no learner it plays straight through. */
export class LessonPrinter implements StepReporter {
  asked = 0;
  right = 0;
  #guess: number | undefined;

  constructor(
    private readonly lesson: Lesson,
    private readonly learner: Learner | null,
  ) {}

  start(): void {
    const { number, title } = this.lesson.lesson;
    console.log(chalk.bold(`Lesson ${number}: ${title}`));
  }

  async before({ say, predict }: Step, call: MerchantCall | null): Promise<void> {
    if (say || call || predict) console.log();
    if (say) console.log(paragraph(say));
    if (call) console.log(callLines(call).join('\n'));
    if (!predict) return;
    console.log(chalk.bold(paragraph(predict.question)));
    for (const [index, choice] of predict.choices.entries())
      console.log(paragraph(`${index + 1}  ${choice.say}`, '    '));
    this.#guess = await this.learner?.choose(predict.choices.length);
  }

  async after(played: PlayedStep): Promise<void> {
    const { step, sent, result, totalUnits, misses } = played;
    if (sent) console.log(answerLines(result).join('\n'));
    const hasOutcome = sent !== null || step.predict !== undefined;
    if (hasOutcome) console.log(chalk.yellow(`  Bill so far: ${counted(totalUnits, 'unit')}`));
    for (const miss of misses) console.log(missLine(miss));
    this.#mark(played);
    if (step.explain) console.log(paragraph(step.explain));
    if (hasOutcome && step !== this.lesson.steps?.at(-1)) await this.learner?.proceed();
  }

  /** The right choice is the one whose `when` holds for what just happened. */
  #mark(played: PlayedStep): void {
    const choices = played.step.predict?.choices ?? [];
    const answer = choices.findIndex(({ when }) => findMisses(when, played).length === 0);
    if (answer < 0) return;
    const text = `The answer is ${answer + 1}: ${choices[answer]?.say}`;
    const isRight = this.#guess === answer;
    this.asked += 1;
    this.right += Number(isRight);
    const [paint, mark] = isRight ? [chalk.green, 'Right.'] : [chalk.yellow, 'Not this time.'];
    console.log(this.#guess === undefined ? chalk.bold(paragraph(text)) : paint(paragraph(`${mark} ${text}`)));
  }
}

export function lessonList(lessons: Lesson[]): string {
  return [
    chalk.bold('Lessons'),
    ...lessons.map(({ lesson }) => `  ${chalk.cyan(lesson.number)}  ${lesson.title}`),
    '',
    `Play one:          ${chalk.cyan(`${ownCommand()} workshop 1`)}`,
    `Then the exercise: ${chalk.cyan(`${ownCommand()} workshop init my-client`)}`,
    'It is in JavaScript. For another language, add --language python, java or go.',
  ].join('\n');
}
