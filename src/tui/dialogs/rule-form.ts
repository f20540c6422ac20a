import { InputError } from '../../base/input/input-error.ts';
import { validate } from '../../base/input/schema.ts';
import type { FaultOptions } from '../../simulator/faults/fault.ts';
import { type FaultName, faultNamed } from '../../simulator/faults/list.ts';
import type { Match } from '../../simulator/faults/match.ts';
import type { Rule, Schedule } from '../../simulator/faults/rule.ts';
import { OPTION_CHOICES, ruleSchema } from '../../simulator/faults/rule-schema.ts';
import { arm } from '../actions/arm.ts';
import { style } from '../style.ts';
import { around, marked, moveIndex } from '../table.ts';
import { cut, pad, visible } from '../text.ts';
import type { Ui } from '../ui.ts';
import { errorLines, typedText } from './typed-text.ts';

type FieldName = keyof FaultOptions | Exclude<keyof Schedule, 'match' | 'nth'> | `match.${keyof Match}`;

interface Field {
  name: FieldName;
  /** What an empty field means. */
  fallback: string;
  text: string;
}

/** A field's choices, or what to type in it. */
const FIELD_HINTS: Record<FieldName, string | readonly string[]> = {
  ...OPTION_CHOICES,
  at: Object.keys(faultNamed('hold').places ?? {}),
  delay: '3s, or a range: 100ms..2s',
  retryAfter: 'a duration, such as 3s',
  after: 'a duration, such as 1s',
  settled: ['true', 'false'],
  alone: ['true', 'false'],
  limit: 'a quota, such as 5/s',
  status: ['502', '503', '504', '200'],
  processed: ['true', 'false'],
  times: 'a count, or always',
  for: 'how long it lasts: 10s',
  skip: 'attempts to let pass first',
  probability: '0.3 or 30%',
  per: ['workspace', 'operation'],
  'match.route': ['create', 'refresh'],
  'match.key': '* is a wildcard',
  'match.transactionId': '* is a wildcard',
  'match.descriptor': 'such as *UBER*',
};
const SCHEDULE = {
  times: 1,
  skip: 0,
  probability: undefined,
  per: 'workspace',
  'match.route': 'any',
  'match.key': 'any',
  'match.transactionId': 'any',
  'match.descriptor': 'any',
  for: undefined,
};
/** What is left of the schedule for a fault that strikes the port. */
const PORT_SCHEDULES = { closed: {}, stalled: { times: 1, skip: 0, probability: undefined, for: undefined } };
const NAME_WIDTH = 21;
const VALUE_WIDTH = 25;

/** A fault's options and schedule, as fields to fill in. */
export function openRuleForm(ui: Ui, fault: FaultName): void {
  const { options, summary, port } = faultNamed(fault);
  const fields = Object.entries({ ...options, ...(port ? PORT_SCHEDULES[port] : SCHEDULE) }).map(
    ([name, fallback]): Field => ({ name: name as FieldName, fallback: String(fallback ?? '-'), text: '' }),
  );
  let field = fields[0] as Field;

  ui.dialog = {
    kind: 'form',
    get text() {
      return field.text;
    },
    set text(text) {
      field.text = text;
    },
    draw({ width, height }) {
      const errors = errorLines(this.error, width - 2).map((line) => `  ${line}`);
      const lines = around(fields, fields.indexOf(field), height - 1 - errors.length).flatMap((each) =>
        each === field ? [fieldLine(each, fields, true), ...errors] : fieldLine(each, fields, false),
      );
      return [`${style.fault(style.strong(fault))}  ${summary}`, ...lines];
    },
    move(rows) {
      field = fields[moveIndex(fields.indexOf(field), rows, fields.length)] as Field;
      this.error = undefined;
    },
    cycle(step) {
      const choices = FIELD_HINTS[field.name];
      if (typeof choices === 'string') return;
      const values = choices.includes(field.fallback) ? choices : ['', ...choices];
      const current = values.indexOf(field.text || field.fallback);
      field.text = values.at((Math.max(0, current) + step) % values.length) ?? '';
      this.error = undefined;
    },
    accept() {
      try {
        arm(ui, ruleOf(fault, fields));
        ui.dialog = null;
      } catch (error) {
        if (error instanceof InputError) field = fields.find(({ name }) => name === error.path.join('.')) ?? field;
        throw error;
      }
    },
  };
}

function fieldLine({ name, text, fallback }: Field, fields: Field[], isSelected: boolean): string {
  const isGiven = (wanted: FieldName): boolean => fields.some((other) => other.name === wanted && other.text !== '');
  const impliedTimes = isGiven('for') || isGiven('limit') ? '-' : isGiven('probability') && 'always';
  const unset = (name === 'times' && impliedTimes) || fallback;
  const unselected = text ? cut(visible(text), VALUE_WIDTH - 1) : style.quiet(unset);
  const value = isSelected ? typedText(text, VALUE_WIDTH - 1, unset) : unselected;
  const hint = FIELD_HINTS[name];
  const advice = typeof hint === 'string' ? hint : hint.join(' | ');
  return (
    marked(pad(name, NAME_WIDTH) + pad(value, VALUE_WIDTH), isSelected) + (isSelected ? advice : style.quiet(advice))
  );
}

function ruleOf(fault: FaultName, fields: Field[]): Rule {
  const given = fields.map(({ name, text }) => [name, text.trim()] as const).filter(([, text]) => text !== '');
  const match = given.flatMap(([name, text]) =>
    name.startsWith('match.') ? [[name.slice('match.'.length), text]] : [],
  );
  const rest = given.filter(([name]) => !name.startsWith('match.'));
  return validate(ruleSchema, {
    fault,
    ...Object.fromEntries(rest),
    match: match.length > 0 ? Object.fromEntries(match) : undefined,
  });
}
