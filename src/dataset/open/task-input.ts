import { createInputError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { getFileStats, getSourcePath } from '../../io/source.js';
import type { Table } from '../../io/table.js';
import { type CategoryNames, translateClassRules } from '../boxes/category-names.js';
import type { NamedDocument } from '../boxes/coco.js';
import type { ReadOptions } from '../read-options.js';
import type { OpenedTable } from './open-input.js';

/** With `names`, labels stay the category ids that it names. */
type TaskInputOptions = ReadOptions & { names?: unknown };

function wrapImageTable(
  table: Table,
  task: 'detection' | 'segmentation',
  options: ReadOptions,
  categoryNames: CategoryNames = new Map(),
): OpenedTable {
  const roles = {
    task,
    true: options.true ?? 'y_true',
    pred: options.pred ?? 'y_pred',
    id: options.id ?? 'id',
    ...translateClassRules(options, categoryNames),
  };
  return { kind: 'table', table, roles, retain: () => {} };
}

/** Joins COCO results, in one or more shards, with their annotations. */
export async function openCoco(
  results: readonly NamedDocument[],
  truth: NamedDocument | undefined,
  options: TaskInputOptions,
): Promise<OpenedTable> {
  const location = { file: results[0].name };
  if ((options.task ?? 'detection') !== 'detection') {
    throw createInputError(
      msg`COCO files are evaluated by their boxes only; set {task} to detection, or omit it`,
      location,
    );
  }
  if (!truth)
    throw createInputError(
      msg`COCO boxes need two files; give the results as the input, and the annotations in {trueFile}`,
      location,
    );
  const { createCocoTable } = await import('../boxes/coco.js');
  const { table, categoryNames } = createCocoTable(results, truth, options.names === undefined);
  return wrapImageTable(table, 'detection', options, categoryNames);
}

/**
 * Opens directories of masks or of YOLO files, which have a file for each image. Undefined for any other input.
 * @param predictions One model's, in one or more shards.
 */
export async function openImageFiles(
  truth: unknown,
  predictions: readonly unknown[],
  options: TaskInputOptions,
): Promise<OpenedTable | undefined> {
  const [truePath, ...paths] = [truth, ...predictions].map(getSourcePath);
  if (truePath === undefined || !paths.every((path) => path !== undefined)) return undefined;
  const isDirectory = getFileStats(truePath).isDirectory();
  if (options.task === 'segmentation' && (isDirectory || /\.(png|npy)$/i.test(truePath))) {
    const { openMasks } = await import('../masks/open-masks.js');
    return wrapImageTable(openMasks(truePath, paths, options), 'segmentation', options);
  }
  if (options.task !== 'detection' || !isDirectory) return undefined;
  const { openYolo } = await import('../boxes/yolo.js');
  const { table, categoryNames } = await openYolo(truePath, paths, options, options.names === undefined);
  return wrapImageTable(table, 'detection', options, categoryNames);
}
