import { createInputError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { countElements, isTensor, type Tensor, wrapTensor } from '../../core/tensor.js';
import { createColumnTable } from '../../io/records.js';
import { getFileStats, getSourcePath, readFileRange, type Source } from '../../io/source.js';
import { getColumnNames, readColumns, type Table } from '../../io/table.js';
import type { Names } from '../../labels/names.js';
import { type CategoryNames, isKeyedById, translateClassRules } from '../boxes/category-names.js';
import { isCocoDocument, type NamedDocument } from '../boxes/coco-document.js';
import type { ReadOptions } from '../read-options.js';
import { type ColumnSources, isColumnSources } from './column-sources.js';
import type { Input, Opened, OpenedTable } from './open-input.js';

interface TaskInputOptions extends ReadOptions {
  names?: string | Names | undefined;
  /** The predictions of all models that are read together. */
  peerPaths?: readonly string[];
}

type Opener = (input: Input, options: ReadOptions) => Promise<Opened>;

const COCO_RESULT_FIELDS = ['image_id', 'category_id', 'bbox', 'score'];
const SNIFFED_BYTES = 4096;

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

/** Results may also be a table, such as JSON Lines. */
async function readCocoResults({ table, coco }: OpenedTable): Promise<NamedDocument> {
  if (coco) return coco;
  const names = COCO_RESULT_FIELDS.filter((name) => getColumnNames(table).includes(name));
  const columns = await readColumns(table, names);
  const readRecord = (row: number): object => Object.fromEntries(names.map((name, i) => [name, columns[i][row]]));
  return { name: table.name, value: columns[0]?.map((_, row) => readRecord(row)) };
}

/** Joins COCO results, in one or more shards, with their annotations. */
export async function openCoco(
  shards: readonly OpenedTable[],
  truth: OpenedTable | undefined,
  options: TaskInputOptions,
): Promise<OpenedTable> {
  const location = { file: shards[0].table.name };
  if ((options.task ?? 'detection') !== 'detection') {
    throw createInputError(
      msg`COCO files are evaluated by their boxes only; set {task} to detection, or omit it`,
      location,
    );
  }
  if (!truth?.coco) {
    throw createInputError(
      msg`COCO boxes need results and annotations; give the results as the input, and the annotations in {trueFile}`,
      location,
    );
  }
  const { createCocoTable } = await import('../boxes/coco.js');
  const results = await Promise.all(shards.map(readCocoResults));
  const { table, categoryNames } = createCocoTable(results, truth.coco, !isKeyedById(options.names));
  const files = [...results, truth.coco].map(({ name }) => name);
  return { ...wrapImageTable(table, 'detection', options, categoryNames), files };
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
  const files = [...paths, truePath];
  if (options.task === 'segmentation' && (isDirectory(truePath) || /\.(png|npy)$/i.test(truePath))) {
    const { openMasks } = await import('../masks/open-masks.js');
    return { ...wrapImageTable(openMasks(truePath, paths, options), 'segmentation', options), files };
  }
  if (options.task !== 'detection' || !isDirectory(truePath)) return undefined;
  const filePath = paths.find((path) => !getFileStats(path).isDirectory());
  if (filePath !== undefined) {
    throw createInputError(
      'the true boxes are a directory of YOLO files, and the detections are one file; give both as YOLO or both as COCO',
      { file: filePath },
    );
  }
  const { openYolo } = await import('../boxes/yolo.js');
  const { table, namesFile } = await openYolo(truePath, paths, {
    ...options,
    usesNames: !isKeyedById(options.names),
  });
  const assumptions = namesFile && [`class names from ${namesFile.path}`];
  return { ...wrapImageTable(table, 'detection', options, namesFile?.names), files, assumptions };
}

function isDirectory(path: string): boolean {
  return getFileStats(path).isDirectory();
}

/** Whether `{ true, pred }` are COCO's annotations and results, and not two columns. */
function areCocoSources(sources: ColumnSources): boolean {
  const path = getSourcePath(sources.pred);
  if (path === undefined) return !Array.isArray(sources.true) && isCocoDocument(sources.true, {});
  if (!/\.jsonl?$/i.test(path) || !getFileStats(path).isFile()) return false;
  return /"(category_id|annotations)"/.test(readFileRange(path, { start: 0, end: SNIFFED_BYTES }).toString());
}

/** A tensor for each entry of the first axis, as for a batch of masks. */
function splitBatch(name: string, tensor: Tensor): Tensor[] {
  const {
    dims: [length, ...dims],
    readValues,
  } = wrapTensor(name, tensor);
  const size = countElements(dims);
  return Array.from({ length }, (_, i) => ({ data: readValues(i * size, (i + 1) * size), dims }));
}

/** `{ true, pred }` with a list of cells each, or with two files or directories, which are joined. */
async function openSources(
  sources: ColumnSources,
  options: ReadOptions,
  open: Opener,
): Promise<OpenedTable | undefined> {
  const entries = Object.entries(sources).filter(([, source]) => source !== undefined);
  if (sources.pred === undefined) throw createInputError(msg`this {task} needs predictions; give them in {pred}`);
  if (Array.isArray(sources.true) || isTensor(sources.true)) {
    const table = createColumnTable(
      'the input',
      entries.map(([role, cells]) => [role, isTensor(cells) ? splitBatch(role, cells) : cells]),
    );
    return { kind: 'table', table, roles: Object.fromEntries(entries.map(([role]) => [role, role])), retain: () => {} };
  }
  // Beside two files, the other roles name columns.
  const roles = Object.fromEntries(entries.filter(([role]) => role !== 'true' && role !== 'pred'));
  const opened = await open(sources.pred as Input, { ...options, trueFile: sources.true as Source });
  return opened.kind === 'table' ? { ...opened, roles: { ...opened.roles, ...roles } } : undefined;
}

/**
 * Opens the inputs that only boxes, masks and tags have. Undefined for a table, which is opened as usual.
 * @throws ConfmatError for a directory of masks or boxes without `task`.
 */
export async function openTaskInput(
  input: Input,
  options: ReadOptions,
  open: Opener,
): Promise<OpenedTable | undefined> {
  const sources = isColumnSources(input) ? input : undefined;
  if (sources && (options.task || areCocoSources(sources))) return openSources(sources, options, open);
  if (options.task && options.trueFile !== undefined) return openImageFiles(options.trueFile, [input], options);
  const path = getSourcePath(sources?.true ?? input);
  if (path !== undefined && isDirectory(path)) (await import('./suggest-task.js')).checkImageDirectory(path);
  return undefined;
}
