import type { ReportDocument } from './document.js';
import type { TextFormat, TextOptions } from './text-options.js';
import { writeCsv } from './writers/csv.js';
import { writeHtml } from './writers/html.js';
import { writeJunit } from './writers/junit.js';
import { writeLatex } from './writers/latex.js';
import { writeMarkdown } from './writers/markdown.js';
import { writeTerminal } from './writers/terminal.js';

const WRITERS = {
  table: writeTerminal,
  markdown: writeMarkdown,
  csv: writeCsv,
  latex: writeLatex,
  junit: writeJunit,
  html: writeHtml,
};

/** Users' text stays text in every format. */
export function writeDocument(document: ReportDocument, format: Exclude<TextFormat, 'json'>): string {
  return WRITERS[format](document);
}

export function writeJson(result: object, { gates = [], warnings = [] }: TextOptions): string {
  const verdict = gates.length > 0 ? { passed: gates.every(({ passed }) => passed), gates, warnings } : {};
  return `${JSON.stringify({ ...result, ...verdict }, null, 2)}\n`;
}
