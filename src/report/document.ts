import type { GateResult } from '../metrics/gates/gates.js';

/** Text and formatted numbers, before any format's escapes. */
export interface TextTable {
  header: readonly string[];
  /** How many columns, from the left, hold text. The others hold numbers. */
  textColumns: number;
  sections: readonly TableSection[];
}

export interface TableSection {
  /** In CSV, tells a class named "accuracy" from the accuracy. */
  kind?: string;
  rows: readonly (readonly string[])[];
  /** By row and column: the best values. */
  bold?: readonly (readonly boolean[])[];
}

/** What every writer takes. */
export interface ReportDocument {
  title: string;
  tables: readonly TextTable[];
  /** Methods, thresholds and omitted rows. */
  notes: readonly string[];
  warnings: readonly string[];
  /** Present if there are gates. Failures come first. */
  verdict?: { passed: boolean; headline: string; gates: readonly GateResult[]; table: TextTable };
}
