import { formatInteger } from '../../core/format-value.js';
import {
  type Block,
  type Detail,
  type FoldBlock,
  type GateLine,
  listBlocks,
  type NoteBlock,
  type ReportDocument,
  SECTIONS,
  type Section,
  type TableBlock,
  type VerdictBlock,
} from '../document.js';
import { getStrings, type Strings } from '../phrases.js';
import { formatNote } from '../writers/align.js';
import MEDIA_STYLE from './browser/media.css?raw';
import PAGE_STYLE from './browser/page.css?raw';
import SCRIPT from './browser/page.ts?raw';
import TABLE_STYLE from './browser/tables.css?raw';
import { type AddPanel, escapeHtml, getSecondLine, listTableBands, writeRowsTable } from './write-table.js';

interface Page {
  strings: Strings;
  addPanel: AddPanel;
}

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
/** Further failed gates are folded, so that the summary stays on the first screens. */
const MAX_OPEN_GATES = 6;
/** A table of fewer classes needs no filter. */
const MIN_FILTERED_ROWS = 8;

function writeGateSubject({ subject, detail, foldId }: GateLine, { addPanel }: Page): string {
  const text = escapeHtml(subject);
  if (detail) return `<button popovertarget="${addPanel(detail)}">${text}</button>`;
  return foldId ? `<a href="#${foldId}">${text}</a>` : text;
}

function writeGate(gate: GateLine, page: Page): string {
  const { strings } = page;
  const { status, value, relation, limit, shortfall, message } = gate;
  const badge = strings[status] + (shortfall ? `${strings.comma}${strings.shortfall} ${shortfall}` : '');
  const isRepeated = relation === '≥' && status !== 'inconclusive';
  return [
    `<li class="${status}"><b>${writeGateSubject(gate, page)}</b>`,
    `<span>${value} (${strings.limit} ${relation} ${limit})</span><span class="badge">${badge}</span>`,
    `<small${isRepeated ? ' class="repeated"' : ''}>${escapeHtml(message)}</small></li>\n`,
  ].join('');
}

function writeVerdict({ status, headline, gates }: VerdictBlock, page: Page): string {
  const writeList = (list: readonly GateLine[]): string =>
    list.length > 0 ? `<ul class="gates">${list.map((gate) => writeGate(gate, page)).join('')}</ul>` : '';
  const writeFolded = (title: string, list: readonly GateLine[]): string =>
    list.length > 0
      ? `<details><summary>${title} (${formatInteger(list.length)})</summary>${writeList(list)}</details>`
      : '';
  const unmet = gates.filter((gate) => gate.status !== 'passed');
  return [
    `<div class="verdict ${status}"><p class="headline">${headline}</p>`,
    writeList(unmet.slice(0, MAX_OPEN_GATES)),
    writeFolded(page.strings.moreGates, unmet.slice(MAX_OPEN_GATES)),
    writeFolded(page.strings.passedGates, gates.slice(unmet.length)),
    '</div>\n',
  ].join('');
}

/** A card for each overall metric: its value, and below it the other columns. */
function writeCards({ columns, rows }: TableBlock, valueColumn: number): string {
  const cards = rows.map(({ cells }) => {
    const writeValue = (k: number): string => {
      const { text, tone } = cells[k];
      const secondLine = getSecondLine(cells[k]);
      const value = tone ? `<span class="${tone}">${escapeHtml(text)}</span>` : escapeHtml(text);
      return secondLine ? `${value}<small> ${secondLine}</small>` : value;
    };
    const details = columns.map(({ heading }, k) =>
      k === 0 || k === valueColumn || !cells[k].text ? '' : `<dd><i>${escapeHtml(heading)}</i> ${writeValue(k)}</dd>`,
    );
    return `<div><dt>${escapeHtml(cells[0].text)}</dt><dd>${writeValue(valueColumn)}</dd>${details.join('')}</div>\n`;
  });
  return `<dl class="cards">${cards.join('')}</dl>`;
}

function writeTable(table: TableBlock, page: Page): string {
  if (table.valueColumn !== undefined) return writeCards(table, table.valueColumn);
  const isTitled = table.title !== '' && table.title !== page.strings[`${table.section}Section`];
  const title = isTitled ? `<h3>${escapeHtml(table.title)}</h3>` : '';
  const bands = listTableBands(table, page.addPanel);
  return bands.map((band, i) => `<div>${i === 0 || bands.length > 1 ? title : ''}${band}</div>\n`).join('');
}

function writeFold({ id, title, summary, isOpen, hasFailedGate, blocks }: FoldBlock, page: Page): string {
  const badge = hasFailedGate ? `<span class="badge failed">${page.strings.failed}</span>` : '';
  const heading = `<summary><b>${escapeHtml(title)}</b> <small>${escapeHtml(summary)}</small> ${badge}</summary>`;
  return `<details class="fold" id="${id}"${isOpen ? ' open' : ''}>${heading}${writeFlow(blocks, page)}</details>\n`;
}

function writeNotes(notes: readonly NoteBlock[], { strings }: Page): string {
  const items = notes.map((note) => `<li class="${note.level}">${escapeHtml(formatNote(note, strings))}</li>`);
  return `<ul class="notes">${items.join('')}</ul>\n`;
}

function writeBlock(block: Exclude<Block, NoteBlock>, page: Page): string {
  switch (block.kind) {
    case 'verdict':
      return writeVerdict(block, page);
    case 'table':
      return writeTable(block, page);
    case 'rows':
      return `<div><h3>${escapeHtml(block.title)}</h3>${writeRowsTable(block)}</div>\n`;
    case 'figure':
      return `<figure><img${block.isDark ? ' class="dark"' : ''} alt="${escapeHtml(block.description)}" src="${block.url}"></figure>\n`;
    case 'fold':
      return writeFold(block, page);
  }
}

/** Blocks stand side by side where they fit. Adjacent notes are one list. */
function writeFlow(blocks: readonly Block[], page: Page): string {
  const parts = blocks.map((block, i) => {
    if (block.kind !== 'note') return writeBlock(block, page);
    if (blocks[i - 1]?.kind === 'note') return '';
    const end = blocks.findIndex(({ kind }, k) => k > i && kind !== 'note');
    return writeNotes(listBlocks(blocks.slice(i, end < 0 ? undefined : end), 'note'), page);
  });
  return `<div class="flow">${parts.join('')}</div>`;
}

function writeSection(section: Section, blocks: readonly Block[], page: Page): string {
  const { filter, noMatch, [`${section}Section` as const]: title } = page.strings;
  const hasFilter =
    section === 'classes' && listBlocks(blocks, 'table').some(({ rows }) => rows.length >= MIN_FILTERED_ROWS);
  const input = `<input type="search" placeholder="${filter}" aria-label="${filter}" hidden><p class="no-match" role="status" hidden>${noMatch}</p>`;
  return `<section id="${section}"><h2>${title}</h2>${hasFilter ? input : ''}${writeFlow(blocks, page)}</section>\n`;
}

/** One self-contained page. A panel is a popover, which opens and closes without a script. */
export function writeHtml({ locale, title, heading, subject, blocks }: ReportDocument): string {
  const strings = getStrings(locale);
  const panels: string[] = [];
  const panelIds = new Map<Detail, string>();
  const writePanel = (detail: Detail): string => {
    const id = `p${panels.length}`;
    const name = escapeHtml(detail.title);
    const closeButton = `<button popovertarget="${id}" popovertargetaction="hide">${strings.close}</button>`;
    panels.push(
      `<div id="${id}" popover role="dialog" aria-label="${name}">${closeButton}<h2>${name}</h2>${writeFlow(detail.blocks, page)}</div>\n`,
    );
    return id;
  };
  const page: Page = { strings, addPanel: (detail) => panelIds.getOrInsertComputed(detail, writePanel) };
  const blocksBySection = Map.groupBy(blocks, ({ section }) => section);
  const sections = SECTIONS.filter((section) => blocksBySection.has(section));
  const links = sections.map((section) => `<a href="#${section}">${strings[`${section}Section`]}</a>`);
  const content = sections.map((section) => writeSection(section, blocksBySection.get(section) ?? [], page));
  const description = escapeHtml(subject ? heading + strings.colon + subject : heading);
  const caption = title ? description : subject && heading;
  return [
    `<!doctype html>\n<html lang="${locale}"><head><meta charset="utf-8">`,
    `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`,
    '<meta name="viewport" content="width=device-width,initial-scale=1"><link rel="icon" href="data:,">',
    `<title>${title ? escapeHtml(title) : description}</title><style>${PAGE_STYLE}${TABLE_STYLE}${MEDIA_STYLE}</style></head>\n`,
    `<body><header>${caption && `<p>${caption}</p>`}<h1>${escapeHtml(title || subject || heading)}</h1></header>`,
    `<nav>${links.join('')}</nav>\n<main>${content.join('')}</main>\n`,
    `${panels.join('')}<script>${SCRIPT}</script></body></html>\n`,
  ].join('');
}
