// Runs in the page that --html writes. A user's text only ever becomes a text node.
const ROWS_AT_A_TIME = 50;

const find = (selector) => document.querySelector(selector);
const filter = find('#filter');
const dialog = find('dialog');
const attempts = await unpack(find('#attempts').textContent);
for (const attempt of attempts) {
  const { trial, mistakes } = attempt;
  Object.assign(attempt, {
    values: valuesOf(attempt),
    trialNames: [trial.toLowerCase()],
    mistakeNames: mistakes.split(', '),
  });
}
let matching = attempts;

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

function element(name, className, ...children) {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
}

function billOf({ units, isWasted }) {
  if (units === 0) return element('span', 'quiet', 'free');
  return element('b', isWasted ? 'bill wasted' : 'bill', isWasted ? `${units}, wasted` : units);
}

function rowOf(attempt) {
  const { id, trial, at, route, descriptor, key, transactionId, saw, did, faults, mistakes } = attempt;
  const opener = element('button', '', `${route} ${at}`);
  opener.dataset.attempt = id;
  const cell = (main, aside = '') => element('td', '', main, element('small', '', aside));
  const identifier = (text) => cell(element('code', '', text || '–'));
  const cells = [cell(opener, trial), cell(descriptor, mistakes), identifier(key), identifier(transactionId)];
  return element('tr', '', ...cells, cell(saw), cell(did, faults && `injected: ${faults}`), cell(billOf(attempt)));
}

function showMore() {
  const body = find('tbody');
  const rows = matching.slice(body.rows.length, body.rows.length + ROWS_AT_A_TIME).map(rowOf);
  body.append(...rows);
  find('#more').hidden = body.rows.length === matching.length;
  const which = filter.value.trim() ? ' calls that match' : ' calls';
  find('#count').textContent = `Showing ${body.rows.length} of ${matching.length}${which}.`;
  return rows;
}

function valuesOf(call) {
  const fields = ['id', 'trial', 'route', 'descriptor', 'key', 'transactionId', 'resultId', 'saw', 'did'];
  const names = [call.faults, call.mistakes].flatMap((list) => list.split(', '));
  const all = [...fields.map((field) => call[field]), ...names, call.isWasted ? 'wasted' : ''];
  return all.map((value) => value.toLowerCase());
}

/** Returns the test of a value for this text, in which … stands for what the page left out of a long one. */
function partOf(text) {
  const [start, end] = text.split('…');
  return (value) => value.includes(text) || (end !== undefined && value.startsWith(start) && value.endsWith(end));
}

/** As in the terminal UI, a word is looked for whole if any call has it whole. Quotes match a whole value, and ! leaves out. */
function termsOf(typed) {
  const anyCallHas = (fits) => attempts.some(({ values }) => values.some(fits));
  const text = typed.toLowerCase().trim();
  // A pasted descriptor may have quotes, spaces or a ! of its own, and quotes of ours around it.
  const pasted = [text, text.replace(/^"(.*)"[,.]?$/, '$1')].map(
    (whole) => (value) => value === whole || (whole.includes('…') && partOf(whole)(value)),
  );
  const isPasted = text !== '' && pasted.find(anyCallHas);
  if (isPasted) return [(item) => item.values.some(isPasted)];
  const terms = text.matchAll(/(!?)(?:(trial|mistake):)?(?:"([^"]*)",?|"?(\S+))/g);
  return [...terms].map(([, not, field, exact, word]) => {
    const wanted = exact ?? word;
    const isWhole = (value) => ` ${value} `.includes(` ${wanted} `);
    const isExact = field || exact !== undefined;
    if (!isExact && /^[2-5]xx$/.test(wanted))
      return (item) => item.values.some((value) => new RegExp(`^${wanted[0]}\\d\\d[ ,]`).test(value)) !== Boolean(not);
    const fits = isExact ? (value) => value === wanted : anyCallHas(isWhole) ? isWhole : partOf(wanted);
    return (item) => (field ? item[`${field}Names`] : item.values).some(fits) !== Boolean(not);
  });
}

/** Whatever fits every term stays. A mistake, a trial or a trial's story also stays if one of its calls does. */
function applyFilter() {
  const terms = termsOf(filter.value);
  const matches = (item) => terms.every((holds) => holds(item));
  matching = attempts.filter(matches);
  const names = new Set(matching.flatMap(({ trial, mistakes }) => [trial, ...mistakes.split(', ')]));
  const fits = (mistake, trial, badge) => {
    const [mistakeNames, trialNames] = [[mistake], [trial.toLowerCase()]];
    return matches({ values: [mistake, ...trialNames, badge.textContent], mistakeNames, trialNames });
  };
  for (const part of document.querySelectorAll('[data-filtered]')) {
    const { filtered: name } = part.dataset;
    const badge = part.querySelector('.badge');
    const stories = [...part.querySelectorAll('[data-trial]')];
    for (const story of stories) {
      const { trial } = story.dataset;
      story.hidden = !(names.has(name) && (!trial || names.has(trial))) && !fits(name, trial, badge);
    }
    const shown = stories.find(({ hidden }) => !hidden);
    if (shown) shown.open = true;
    part.hidden = !shown && !names.has(name) && (stories.length > 0 || !fits('', name, badge));
  }
  find('#nothing').hidden = terms.length === 0 || matching.length > 0 || find('[data-filtered]:not([hidden])') !== null;
  find('tbody').replaceChildren();
  showMore();
}

/** Lays JSON out by its tokens, since parsing it would round long numbers and drop repeated members. */
function laidOut(text) {
  if (!/^\s*[{[][^\n]*$/.test(text)) return text;
  let depth = 0;
  const newLine = () => `\n${'  '.repeat(Math.max(0, Math.min(depth, 20)))}`;
  return text.replace(/"(?:[^"\\]|\\.)*"?|\{\}|\[\]|[{[,:] ?|[}\]]/g, (token) => {
    const mark = token.trim();
    if (mark === '{' || mark === '[') depth += 1;
    if (mark === '}' || mark === ']') depth -= 1;
    if (['{', '[', ','].includes(mark)) return mark + newLine();
    if (['}', ']'].includes(mark)) return newLine() + mark;
    return mark === ':' ? ': ' : token;
  });
}

function openCall(id) {
  const attempt = attempts.find((each) => each.id === id);
  const { head, body, saw, did, retryAfter, response, unseen, faults } = attempt;
  const heading = (...text) => element('h4', '', ...text);
  const block = (text) => (text ? [element('pre', '', text)] : []);
  const request = element('div', '', heading('The client sent'), ...block(`${head}\n\n${laidOut(body)}`));
  const outcome = element(
    'div',
    '',
    heading('The client saw'),
    element('p', '', saw, retryAfter && `, and was asked to wait ${retryAfter}`),
    ...block(laidOut(response)),
    heading('Noryo did'),
    element('p', '', `${did}${faults && ` (injected: ${faults})`}. Units: `, billOf(attempt)),
    ...(unseen ? [heading('The result that did not arrive'), ...block(laidOut(unseen))] : []),
  );
  find('#call-title').textContent = id;
  find('#call').replaceChildren(request, outcome);
  dialog.showModal();
}

document.addEventListener('click', async ({ target }) => {
  if (target === dialog) return dialog.close();
  const { attempt, filter: words, copy } = target.dataset;
  if (attempt) openCall(attempt);
  if (words) {
    filter.value = words;
    applyFilter();
    find('#calls').scrollIntoView();
    find('tbody button')?.focus({ preventScroll: true });
  }
  if (copy !== undefined) {
    getSelection().selectAllChildren(target.previousElementSibling);
    await navigator.clipboard.writeText(target.previousElementSibling.textContent);
    target.textContent = 'Copied';
  }
});
document.addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.target === filter || dialog.open) return;
  event.preventDefault();
  filter.focus();
});
// The bar is higher on a narrow screen, and must not cover what has the focus.
new ResizeObserver(() => {
  document.documentElement.style.scrollPaddingTop = `${find('nav').offsetHeight + 8}px`;
}).observe(find('nav'));
filter.addEventListener('input', applyFilter);
find('#more').addEventListener('click', () => showMore()[0].querySelector('button').focus());
applyFilter();
