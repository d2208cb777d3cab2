import { getColumnNames } from '../io/table.js';
import type { Label } from '../labels/label.js';
import { getRunLabels, getRunScores } from '../metrics/run-access.js';
import type { Opened } from './open/open-input.js';
import { readOpened } from './read-opened.js';
import type { ReadOptions } from './read-options.js';

/** How an input is read. */
export interface InputDescription {
  file: string;
  format: string;
  rows?: number;
  columns?: string[];
  labelType: string;
  classes: readonly Label[];
  /** The options that state what was inferred. */
  options: ReadOptions;
}

export async function inspectOpened(opened: Opened, options: ReadOptions): Promise<InputDescription> {
  const { entries, sources } = await readOpened(opened, options, { matrix: 'optional', scores: 'optional' });
  const [{ run }] = entries;
  const [{ name: file, rowCount, columns }] = sources;
  const classes = getRunLabels(run);
  const description = { file, labelType: typeof classes[0], classes };
  if (opened.kind === 'matrix') {
    const { rates } = opened.matrix;
    const format = rates ? `matrix of rates (normalized by ${rates})` : 'counted matrix';
    return { ...description, format, options: { rowAxis: options.rowAxis ?? opened.rowAxis ?? 'true' } };
  }
  const scores = getRunScores(run);
  const scoreLabels = scores?.yScore instanceof Map && !options.multilabel ? [...scores.yScore.keys()] : undefined;
  const positive = scores && 'positive' in scores ? scores.positive : undefined;
  const stated = Object.entries({ multilabel: options.multilabel, ...columns, scoreLabels, positive });
  return {
    ...description,
    format: opened.table.format,
    rows: rowCount,
    columns: getColumnNames(opened.table),
    options: Object.fromEntries(stated.filter(([, value]) => value !== undefined)),
  };
}
