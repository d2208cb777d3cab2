import type { Locale } from '../core/locale.js';
import type { Label } from '../labels/label.js';
import type { GateStatus } from '../metrics/gates/gate-types.js';

/** In the order of the HTML report. */
export const SECTIONS = ['summary', 'groups', 'matrix', 'confusions', 'classes', 'rows', 'curves', 'notes'] as const;
export type Section = (typeof SECTIONS)[number];

/** Text or a formatted number, before any format's escapes. */
export interface Cell {
  text: string;
  interval?: readonly [low: string, high: string] | undefined;
  /** The standard deviation of a mean. */
  deviation?: string | undefined;
  /** A second value, such as the change in a count. */
  annotation?: string | undefined;
  isBest?: boolean | undefined;
  tone?: 'better' | 'worse' | undefined;
  /** From 0 to 1: the intensity of the cell's colour in HTML. */
  shade?: number | undefined;
  /** What selecting the cell shows in HTML. */
  detail?: Detail | undefined;
}

export interface Detail {
  title: string;
  blocks: readonly Block[];
}

export interface Column {
  heading: string;
  /** A heading that spans adjacent columns. */
  group?: string | undefined;
  /** Text is escaped and left-aligned. Other columns hold numbers. */
  isText?: boolean | undefined;
}

export interface Row {
  /** In CSV, distinguishes a class named "accuracy" from the metric. A rule separates rows of different kinds. */
  kind: string;
  cells: readonly Cell[];
  /** The class that the row describes. */
  label?: Label | undefined;
  /** The model or group that the row describes. */
  group?: string | undefined;
  /** The id of the fold block that has the row's details. */
  foldId?: string | undefined;
  hasFailedGate?: boolean | undefined;
  /** Where a table is truncated, rows with lower values are kept. Default: the row's index. */
  rank?: number | undefined;
}

export interface TableBlock {
  kind: 'table';
  section: Section;
  title: string;
  /** The first column names the rows. */
  columns: readonly Column[];
  rows: readonly Row[];
  /** Set if each row is an overall metric: the index of the column to emphasise. */
  valueColumn?: number | undefined;
  /** Whether the headings alone do not say what the table holds. */
  needsTitle?: boolean | undefined;
  /** Secondary: collapsed in Markdown. */
  isFolded?: boolean | undefined;
}

export interface GateLine {
  /** As it was given. */
  gate: string;
  status: GateStatus;
  /** The metric and class, as a gate would name them. */
  name: string;
  label: Label | undefined;
  group: string | undefined;
  /** The metric, class and group in words. */
  subject: string;
  value: string;
  limit: string;
  /** How the value must relate to the limit. */
  relation: '≥' | '≤';
  /** How far the value is past the limit; empty if it is not. */
  shortfall: string;
  message: string;
  /** In HTML: the panel of the gate's class, or else the fold of its group. */
  detail?: Detail | undefined;
  foldId?: string | undefined;
}

export interface VerdictBlock {
  kind: 'verdict';
  section: Section;
  status: GateStatus;
  headline: string;
  /** Failed and then inconclusive ones, by descending shortfall; passed ones last. */
  gates: readonly GateLine[];
}

export interface NoteBlock {
  kind: 'note';
  section: Section;
  /** A hint explains an interaction, and is not printed. */
  level: 'source' | 'note' | 'warning' | 'hint';
  text: string;
}

export interface FigureBlock {
  kind: 'figure';
  section: Section;
  /** The alternative text. */
  description: string;
  url: string;
  /** Whether the figure already has a dark background. */
  isDark?: boolean | undefined;
  /** Whether the file is of a format that a browser does not display inline. */
  isDownload?: boolean | undefined;
}

/** Examples of a source's rows. */
export interface RowsBlock {
  kind: 'rows';
  section: Section;
  title: string;
  headings: readonly string[];
  rows: readonly (readonly string[])[];
}

/** The blocks of one model or group, which HTML can collapse. */
export interface FoldBlock {
  kind: 'fold';
  section: Section;
  id: string;
  title: string;
  summary: string;
  isOpen: boolean;
  hasFailedGate: boolean;
  blocks: readonly Block[];
}

export type Block = VerdictBlock | TableBlock | NoteBlock | FigureBlock | RowsBlock | FoldBlock;

/** What every writer takes. */
export interface ReportDocument {
  locale: Locale;
  /** The `title` option. */
  title: string | undefined;
  /** The kind of report, translated. */
  heading: string;
  /** The names of the runs, joined; empty if they are unknown. */
  subject: string;
  blocks: readonly Block[];
}

export function listBlocks<Kind extends Block['kind']>(
  blocks: readonly Block[],
  kind: Kind,
): Extract<Block, { kind: Kind }>[] {
  return blocks.filter((block): block is Extract<Block, { kind: Kind }> => block.kind === kind);
}

export function createNote(text: string, section: Section = 'notes', level: NoteBlock['level'] = 'note'): NoteBlock {
  return { kind: 'note', section, level, text };
}

export function getFullHeading({ group, heading }: Column): string {
  return group === undefined ? heading : `${group} ${heading}`;
}
