import type { ReportDocument } from './document.js';
import { writeHtml } from './html/write-page.js';
import type { DocumentOptions } from './text-options.js';
import { writeCsv } from './writers/csv.js';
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

/** Users' text stays text in every format. JSON is no document: see `writeJson`. */
export function writeDocument(document: ReportDocument, options: DocumentOptions): string {
  return WRITERS[(options.format ?? 'table') as keyof typeof WRITERS](document, options);
}

/** A result with `sources` starts with `passed` and `sources`, by which `isReportOutput` recognises it. */
export function writeJson(result: object, { gates = [], warnings = [], sources }: DocumentOptions): string {
  const passed = gates.every((gate) => gate.passed);
  const verdict = sources || gates.length > 0 ? { passed, gates, warnings } : {};
  const content = { ...(sources && { passed, sources }), ...result, ...verdict };
  return `${JSON.stringify(content, null, 2)}\n`;
}
