import { ConfmatError } from '../core/diagnostics.js';
import { getColumnNames, type Table } from '../io/table.js';
import type { Label } from '../labels/label.js';
import type { Opened, OpenedTable } from './open/open-input.js';
import type { ReadOptions } from './read-options.js';
import { listRuns, readOpenedRuns } from './read-opened.js';
import { readTable, type TableResult } from './read-table.js';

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

function describeTable(table: Table, rows: number, classes: readonly Label[], options: ReadOptions): InputDescription {
  const { name: file, format } = table;
  return { file, format, rows, columns: getColumnNames(table), labelType: typeof classes[0], classes, options };
}

/** A file of scores without a threshold has no matrix, and is described by its scores. */
async function readForInspection(opened: OpenedTable, options: ReadOptions): Promise<TableResult> {
  opened.retain();
  try {
    return await readTable(opened, options, { matrix: true, scores: 'optional' });
  } catch (error) {
    if (!(error instanceof ConfmatError)) throw error;
    return readTable(opened, options, { matrix: false, scores: 'required' }).catch(() => Promise.reject(error));
  }
}

async function inspectMultilabel(opened: OpenedTable, options: ReadOptions): Promise<InputDescription> {
  const [{ readMultilabelTable }, { findColumnSet }] = await Promise.all([
    import('../tasks/multi-label/task.js'),
    import('./schema/multilabel-columns.js'),
  ]);
  const { table } = opened;
  const { groups, overall } = await readMultilabelTable(opened, options);
  const [{ labels, yTrue }] = overall ? [overall] : groups.values();
  const roles = (['true', 'pred', 'score'] as const).flatMap((role) => {
    const names = findColumnSet(table, role, options)?.columns.map(({ name }) => name);
    return names ? [[role, names.join(',')]] : [];
  });
  return describeTable(table, yTrue.length, labels, { multilabel: true, ...Object.fromEntries(roles) });
}

export async function inspectOpened(opened: Opened, options: ReadOptions): Promise<InputDescription> {
  if (opened.kind === 'table' && options.multilabel) return inspectMultilabel(opened, options);
  if (opened.kind === 'matrix') {
    const [{ matrix = opened.matrix }] = listRuns(await readOpenedRuns(opened, options, { matrix: true }));
    const format = matrix.rates ? `matrix of rates (normalized by ${matrix.rates})` : 'counted matrix';
    const { labels } = matrix;
    return {
      file: opened.name,
      format,
      labelType: typeof labels[0],
      classes: labels,
      options: { rowAxis: options.rowAxis ?? opened.rowAxis ?? 'true' },
    };
  }
  const { table } = opened;
  const { schema, scan, runs } = await readForInspection(opened, options);
  const { matrix, scores, samples } = runs.overall ?? listRuns(runs)[0];
  const classes = matrix?.labels ?? [...new Set(Array.from(scores?.yTrue as ArrayLike<Label>))].sort();
  const toOptional = (names: string[]): string[] | undefined => (names.length > 0 ? names : undefined);
  const scoreRefs = schema.models.flatMap((model) =>
    scores && model.scores?.origin !== 'pred' ? (model.scores?.refs ?? []) : [],
  );
  const hasScoreOrder = scores?.yScore instanceof Map && !scan.models[0].scores?.keys;
  const stated: ReadOptions = {
    true: schema.true.name,
    pred: toOptional([...new Set(schema.models.flatMap(({ pred }) => pred?.name ?? []))]),
    score: toOptional(scoreRefs.map(({ name }) => name)),
    scoreLabels: hasScoreOrder ? [...(scores.yScore as Map<Label, unknown>).keys()] : undefined,
    positive: scores && 'positive' in scores ? scores.positive : undefined,
    predScore: samples?.predScore && schema.models[0].predScore?.name,
    weight: schema.weight?.name,
    by: schema.by?.name,
    id: schema.id?.name,
  };
  const definedOptions = Object.fromEntries(Object.entries(stated).filter(([, value]) => value !== undefined));
  return describeTable(table, scan.rowCount, classes, definedOptions);
}
