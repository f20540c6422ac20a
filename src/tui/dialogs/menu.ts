import { style } from '../style.ts';
import { around, marked, moveIndex, positionIn } from '../table.ts';
import { cut, leftAndRight, pad, visible } from '../text.ts';
import type { Ui } from '../ui.ts';
import { errorLines, typedText } from './typed-text.ts';

export interface Item {
  name: string;
  note: string;
  /** May open another dialog. If it throws an InputError, the menu stays and shows it. */
  choose(typed: string): void;
}

const MAX_NAME_WIDTH = 30;

/** A list to choose from, which typing narrows. `other` is always offered, and takes what was typed. */
export function openMenu(ui: Ui, title: string, items: Item[], other?: Item): void {
  const all = other ? [...items, other] : items;
  const nameWidth = Math.min(MAX_NAME_WIDTH, Math.max(...all.map(({ name }) => name.length)));
  let typed = '';
  let offered = all;
  let selected = 0;

  const menu: Ui['dialog'] = {
    kind: 'menu',
    get text() {
      return typed;
    },
    set text(text) {
      typed = text;
      offered = narrow(items, text, other);
      selected = 0;
    },
    draw({ width, height }) {
      const errors = errorLines(this.error, width);
      const room = Math.min(all.length, height - 1 - errors.length);
      const rows = around(offered, selected, room).map((item) => {
        const label = style.fault(pad(cut(item.name, nameWidth, 'middle'), nameWidth));
        return marked(`${label}  ${cut(visible(item.note), width - nameWidth - 4)}`, item === offered[selected]);
      });
      const prompt = `${style.strong(title)}  ${typedText(typed, width - title.length - 12, 'type, or use the arrows')}`;
      const position = offered.length > room ? positionIn(selected, offered.length) : '';
      const list = rows.length > 0 ? rows : ['  Nothing has that name.'];
      return [leftAndRight(prompt, position, width), ...list, ...Array(room - list.length).fill(''), ...errors];
    },
    move(rows) {
      selected = moveIndex(selected, rows, offered.length);
    },
    accept() {
      const item = offered[selected];
      item?.choose(typed.trim());
      if (item && ui.dialog === menu) ui.dialog = null;
    },
  };
  ui.dialog = menu;
  if (ui.page === 'help') ui.page = null;
}

function narrow(items: Item[], typed: string, other: Item | undefined): Item[] {
  const exactFirst = (one: Item, next: Item): number => Number(next.name === typed) - Number(one.name === typed);
  // A menu that takes any value matches only the start of a name, so that typing 5h does not choose 25h.
  if (other) return [...items.filter(({ name }) => name.startsWith(typed.trim())).sort(exactFirst), other];
  const place = ({ name }: Item): number => name.indexOf(typed.toLowerCase().replace(/[_ ]/g, '-'));
  return items.filter((item) => place(item) >= 0).sort((one, next) => Math.sign(place(one)) - Math.sign(place(next)));
}
