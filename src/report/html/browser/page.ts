// The report is complete without this script, which adds sorting, the class filter and arrow keys.

const ARROW_STEPS: Record<string, [row: number, column: number] | undefined> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

function getSortValue(cell: HTMLTableCellElement): number {
  const value = Number.parseFloat(cell.firstChild?.textContent?.replace('<', '') ?? '');
  return Number.isNaN(value) ? -Number.MAX_VALUE : value;
}

/** Sorts the first body, so that averages stay last. */
function sortRows(table: HTMLTableElement, heading: HTMLTableCellElement): void {
  const sign = heading.ariaSort === 'ascending' ? -1 : 1;
  for (const other of table.querySelectorAll('[aria-sort]')) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? 'ascending' : 'descending';
  const collator = new Intl.Collator(undefined, { numeric: true });
  const compareCells = (a: HTMLTableCellElement, b: HTMLTableCellElement): number =>
    heading.classList.contains('text')
      ? collator.compare(a.textContent, b.textContent)
      : getSortValue(a) - getSortValue(b);
  const { cellIndex } = heading;
  const [body] = table.tBodies;
  body.append(...[...body.rows].sort((a, b) => sign * compareCells(a.cells[cellIndex], b.cells[cellIndex])));
}

function addSortButtons(table: HTMLTableElement): void {
  for (const heading of table.querySelectorAll<HTMLTableCellElement>('thead tr:last-child th')) {
    const button = document.createElement('button');
    button.append(...heading.childNodes);
    button.addEventListener('click', () => sortRows(table, heading));
    heading.append(button);
  }
}

/** What takes the focus in a cell. In a matrix every cell does, so that each can be reached. */
function getFocusTarget(cell: HTMLTableCellElement): HTMLElement | null {
  if (cell.closest('tr')?.hidden) return null;
  return cell.querySelector('button') ?? (cell.matches('.matrix td') ? cell : null);
}

function findNeighbor(start: HTMLTableCellElement, [rowStep, columnStep]: [number, number]): HTMLElement | null {
  const row = start.parentElement as HTMLTableRowElement;
  const { rows } = row.parentElement as HTMLTableSectionElement;
  for (let distance = 1; ; distance++) {
    const cell = rows[row.sectionRowIndex + distance * rowStep]?.cells[start.cellIndex + distance * columnStep];
    if (!cell) return null;
    const target = getFocusTarget(cell);
    if (target) return target;
  }
}

/** Makes `target` the one tab stop of its table section. */
function setTabStop(section: Element, target: HTMLElement): void {
  for (const other of section.querySelectorAll<HTMLElement>('[tabindex="0"]')) other.tabIndex = -1;
  target.tabIndex = 0;
}

function addArrowKeys(section: HTMLTableSectionElement): void {
  const buttons = section.querySelectorAll('button');
  if (buttons.length === 0) return;
  for (const button of buttons) button.tabIndex = -1;
  setTabStop(section, buttons[0]);
  section.addEventListener('focusin', ({ target }) => setTabStop(section, target as HTMLElement));
  section.addEventListener('keydown', (event) => {
    const step = ARROW_STEPS[event.key];
    const cell = (event.target as Element).closest<HTMLTableCellElement>('td, th');
    if (!step || !cell || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const target = findNeighbor(cell, step);
    if (!target) return;
    const panel = document.querySelector<HTMLElement>(':popover-open');
    panel?.hidePopover();
    setTabStop(section, target);
    target.focus();
    // An open panel follows the focus.
    if (panel && target.hasAttribute('popovertarget')) target.click();
  });
}

function addClassFilter(input: HTMLInputElement): void {
  const section = input.closest('section') as HTMLElement;
  const bodies = section.querySelectorAll<HTMLTableSectionElement>('tbody:first-of-type');
  input.hidden = false;
  input.addEventListener('input', () => {
    const query = input.value.trim().toLowerCase();
    for (const body of bodies) {
      for (const row of body.rows) {
        const label = row.dataset.label?.toLowerCase();
        row.hidden = label !== query && !row.cells[0].textContent.toLowerCase().includes(query);
      }
      const firstButton = body.querySelector<HTMLElement>('tr:not([hidden]) button');
      if (firstButton) setTabStop(body, firstButton);
    }
    const hasMatch = section.querySelector('tbody:first-of-type tr:not([hidden])') !== null;
    (section.querySelector('.no-match') as HTMLElement).hidden = hasMatch;
  });
}

function openLinkedFold({ target }: MouseEvent): void {
  const link = (target as Element).closest('a');
  const fold = link && document.getElementById(link.hash.slice(1));
  if (fold instanceof HTMLDetailsElement) fold.open = true;
}

for (const table of document.querySelectorAll<HTMLTableElement>('main .sortable')) addSortButtons(table);
for (const section of document.querySelectorAll<HTMLTableSectionElement>('main thead, main tbody'))
  addArrowKeys(section);
for (const input of document.querySelectorAll<HTMLInputElement>('input[type=search]')) addClassFilter(input);
document.addEventListener('click', openLinkedFold);
