import { describeGateTests } from '../metrics/report/method-notes.js';
import { listModelEntries } from '../metrics/run-set.js';
import { listSourceNotes } from './blocks/notes.js';
import { transposeTable } from './blocks/reshape-table.js';
import { createVerdict } from './blocks/verdict.js';
import { type Block, createNote, type FigureBlock, type ReportDocument, type TableBlock } from './document.js';
import type { Notation } from './notation.js';
import type { DocumentOptions } from './text-options.js';

export interface DocumentContent {
  heading: string;
  subject: string;
  /** Tables without rows are dropped. */
  blocks: readonly Block[];
}

/** Markdown shows the matrix of at most this many classes. */
export const MAX_MARKDOWN_CLASSES = 12;
/** Formats that a browser displays. Markdown has a plain link to the others. */
const DISPLAYABLE_IMAGE = /\.(png|svg|jpe?g|webp)$/i;

/** The gates, warnings and sources that a result holds are the defaults. */
export function withResultDefaults<Options extends DocumentOptions>(result: object, options: Options): Options {
  const { gates, warnings, sources } = result as DocumentOptions;
  return { ...options, sources, gates: options.gates ?? gates, warnings: options.warnings ?? warnings };
}

export function listRunNames({ runs, sources = [] }: DocumentOptions): string[] {
  return runs ? listModelEntries(runs).map(({ model }) => model) : sources.map(({ name }) => name);
}

export function applyTranspose(tables: readonly TableBlock[], { options, strings }: Notation): TableBlock[] {
  if (!options.transpose) return [...tables];
  return tables.filter(({ rows }) => rows.length > 0).map((table) => transposeTable(table, strings.metric));
}

function listFigureLinks({ figurePaths = [], imageBaseUrl }: DocumentOptions, description: string): FigureBlock[] {
  const prefix = imageBaseUrl ? imageBaseUrl.replace(/\/?$/, '/') : '';
  const escapeDelimiters = (url: string): string =>
    url
      .replace(/[()]/g, (character) => `%${character.charCodeAt(0).toString(16)}`)
      .replace(/[\s<>\\]/g, encodeURIComponent);
  return figurePaths.map((path) => ({
    kind: 'figure',
    section: 'matrix',
    description,
    url: escapeDelimiters(prefix + path.toWellFormed().split('/').map(encodeURIComponent).join('/')),
    isDownload: !DISPLAYABLE_IMAGE.test(path),
  }));
}

/** Adds the verdict, figure links and sources. Warnings are printed with a verdict, and in formats that are read on their own. */
export function assembleDocument(
  { heading, subject, blocks }: DocumentContent,
  options: DocumentOptions,
  notation: Notation,
): ReportDocument {
  const { format, title, locale = 'en', gates = [], warnings = [], sources = [] } = options;
  const { strings } = notation;
  notation.headings.checkAllUsed();
  const verdict = createVerdict(notation);
  const showsWarnings = verdict !== undefined || format === 'html' || format === 'junit';
  const description = subject ? strings.matrixTitle + strings.colon + subject : strings.matrixTitle;
  const allBlocks = [
    ...(verdict ? [verdict] : []),
    ...blocks.filter((block) => block.kind !== 'table' || block.rows.length > 0),
    ...(format === 'markdown' ? listFigureLinks(options, description) : []),
    ...describeGateTests(gates).map((phrase) => createNote(notation.translate(phrase))),
    ...listSourceNotes(sources, notation),
    ...(showsWarnings ? warnings.map((text) => createNote(text, 'summary', 'warning')) : []),
  ];
  return { locale, title: title || undefined, heading, subject, blocks: allBlocks };
}
