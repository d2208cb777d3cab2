import { concatArrays, concatCodes } from '../../core/growable-array.js';
import { type LabelData, mergeLabelData } from '../../tasks/label-column.js';
import type { Task, TaskOptions } from '../../tasks/task.js';
import type { RowKeys, Scan, ScanPlan } from './scan.js';
import { createModelPlans } from './scanner.js';

/** The scan of a table from those of its consecutive parts. */
export function mergeScans(allScans: readonly Scan[], task: Task, plan: ScanPlan, options: TaskOptions): Scan {
  const scans = allScans.filter(({ rowCount }) => rowCount > 0);
  if (scans.length <= 1) return scans[0] ?? allScans[0];
  const groups =
    scans[0].groups &&
    mergeLabelData(
      scans.map((scan) => scan.groups as LabelData),
      'by',
      {},
    );
  const codeMaps = groups?.codeMaps ?? scans.map(() => [0]);
  const parts = scans.flatMap(({ rows }) => rows ?? []);
  const concatTexts = (key: 'ids' | 'subjects'): string[] | undefined =>
    parts[0][key] && ([] as string[]).concat(...parts.map((part) => part[key] as string[]));
  const mergeRows = (): RowKeys => ({
    groupCodes:
      groups &&
      concatCodes(
        parts.map((part) => part.groupCodes as Uint32Array),
        codeMaps,
      ),
    weights: parts[0].weights && concatArrays(parts.map(({ weights }) => weights as Float64Array)),
    ids: concatTexts('ids'),
    subjects: concatTexts('subjects'),
  });
  return {
    rowCount: scans.reduce((total, { rowCount }) => total + rowCount, 0),
    groups: groups?.data,
    numberFormat: {
      decimalMarks: new Set(scans.flatMap(({ numberFormat }) => [...numberFormat.decimalMarks])),
      ambiguousExample: scans.find(({ numberFormat }) => numberFormat.ambiguousExample)?.numberFormat.ambiguousExample,
    },
    foundPaths: new Set(scans.flatMap(({ foundPaths }) => [...foundPaths])),
    states: createModelPlans(plan, options).map((modelPlan, i) =>
      task.merge?.(
        scans.map(({ states }) => states[i]),
        codeMaps,
        modelPlan,
      ),
    ),
    rows: parts.length === scans.length ? mergeRows() : undefined,
  };
}
