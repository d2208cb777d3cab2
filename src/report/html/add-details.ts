import { createOptionError } from '../../core/diagnostics.js';
import { formatInteger } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import type { PairingOptions } from '../../metrics/comparison/changed-rows.js';
import { getRunLabels } from '../../metrics/run-access.js';
import {
  listGroupEntries,
  listModelEntries,
  listSliceEntries,
  type RunEntry,
  type RunSet,
} from '../../metrics/run-set.js';
import { listFailedGroups } from '../blocks/verdict.js';
import type { ClassKey } from '../cell-counts.js';
import {
  type Block,
  createNote,
  type Detail,
  type FoldBlock,
  listBlocks,
  type ReportDocument,
  type Row,
  type TableBlock,
} from '../document.js';
import { createNotation, type Notation } from '../notation.js';
import type { TextOptions } from '../text-options.js';
import { MAX_RUN_ROWS } from './examples.js';
import { RowSource } from './row-source.js';
import { MAX_GRID_CLASSES, RunExplorer, type RunView } from './run-explorer.js';

export interface DetailOptions extends TextOptions, PairingOptions {
  runs: RunSet;
  isComparison: boolean;
  /** Whether the comparison left out the ids that only the new run has. */
  omitsAddedIds: boolean;
  show?: readonly string[] | undefined;
  keepRows?: boolean | undefined;
  otherColumn?: boolean | undefined;
}

type ViewInput = Omit<RunView, 'rowBudget'>;
type ClassDetails = ReadonlyMap<ClassKey, Detail>;

// These keep a page to a few megabytes.
const MODEL_ROW_BUDGET = 15_000;
const GROUP_ROW_BUDGET = 6_000;
const MAX_FOLDS = 50;
const MAX_FOLD_CELLS = 20_000;
const MAX_CLASS_PANELS = 10_000;
const MAX_OPEN_FOLDS = 3;
const MAX_FOLD_ROWS = 10;
const MAX_CONFUSIONS = 10;
/** Where there is no grid to look further confusions up in. */
const MAX_CONFUSIONS_WITHOUT_GRID = 100;

function listViews(options: DetailOptions, { strings }: Notation): { models: ViewInput[]; slices: ViewInput[] } {
  const { runs, isComparison, omitsAddedIds, show = [], keepRows = true } = options;
  if (show.length > 0 && !keepRows) throw createOptionError(msg`{show} needs the rows; remove {keepRows:false}`);
  const allModels = listModelEntries(runs);
  const shownModels = isComparison ? allModels.slice(1) : allModels;
  const sources = new Map(
    shownModels.map(({ model, run }) => [
      model,
      keepRows ? new RowSource(run, listSliceEntries(runs, model), show, strings) : undefined,
    ]),
  );
  const baseEntries = isComparison ? runs.entries.filter(({ model }) => model === allModels[0].model) : [];
  const baseRuns = new Map(baseEntries.map(({ slice, run }) => [slice, run]));
  const createView = ({ model, slice, run }: RunEntry, name: string): ViewInput => ({
    name,
    run,
    baseRun: baseRuns.get(slice),
    omitsAddedIds,
    source: sources.get(model),
  });
  return {
    models: shownModels.map((entry) => createView(entry, shownModels.length > 1 ? entry.model : '')),
    slices: listGroupEntries(runs)
      .filter(({ model, slice }) => slice !== undefined && sources.has(model))
      .map((entry) => createView(entry, isComparison ? String(entry.slice) : entry.name)),
  };
}

/** The matrix, confusions and rows of the only model, each in its own section. */
function listModelBlocks(explorer: RunExplorer, options: DetailOptions, { translate }: Notation): Block[] {
  const { examples, hasGrid } = explorer;
  const blocks: Block[] = [
    ...(hasGrid ? [explorer.createGrid(options.otherColumn)] : []),
    ...explorer.listConfusionTable(hasGrid ? MAX_CONFUSIONS : MAX_CONFUSIONS_WITHOUT_GRID),
    ...(examples?.listRunBlocks(MAX_RUN_ROWS) ?? []),
  ];
  const hint = translate([
    'Select a cell for its rates and rows. Arrow keys move between cells, and Escape closes the panel.',
    '选择单元格可查看比例和样本。方向键在单元格间移动，Esc 关闭面板。',
  ]);
  if (hasGrid) blocks.unshift(createNote(hint, 'matrix', 'hint'));
  if (examples && options.isComparison && !examples.isPaired) {
    const reason = translate([
      'The runs are not paired, so no row is known to be broken or fixed. The rows are those of the new run.',
      '两次运行未配对，无法判断哪些样本新出错或已修正。所列样本来自新运行。',
    ]);
    blocks.unshift(createNote(reason, 'rows'));
  }
  return blocks;
}

/** The row of each group in the first table that lists groups, with that table. */
function findGroupRows(blocks: readonly Block[]): Map<string, { row: Row; table: TableBlock }> {
  const entries = listBlocks(blocks, 'table').flatMap((table) =>
    table.rows
      .filter(({ kind }) => kind === 'group' || (kind === 'overall' && table.valueColumn === undefined))
      .map((row) => [row.cells[0].text, { row, table }] as const),
  );
  return new Map(entries.toReversed());
}

/** The first metric of a group's row, as in `accuracy 0.9` or `accuracy 0.9 → 0.8`. */
function summarizeRow({ row, table }: { row: Row; table: TableBlock }): string {
  const { group, heading } = table.columns[1];
  const [, first, second] = row.cells;
  return group === undefined ? `${heading} ${first.text}` : `${group} ${first.text} → ${second.text}`;
}

function listFolds(
  views: readonly ViewInput[],
  section: 'groups' | 'matrix',
  document: ReportDocument,
  options: DetailOptions,
  notation: Notation,
): Block[] {
  if (views.length === 0) return [];
  const failedGroups = listFailedGroups(options.gates);
  const groupRows = findGroupRows(document.blocks);
  const getRank = ({ name }: ViewInput): number => {
    const { row, table } = groupRows.get(name) ?? {};
    return row && table && options.isComparison ? table.rows.indexOf(row) : 0;
  };
  const classCount = Math.max(...views.map(({ run }) => getRunLabels(run).length));
  const maxCount = Math.min(MAX_FOLDS, Math.floor(MAX_FOLD_CELLS / Math.min(classCount, MAX_GRID_CLASSES) ** 2));
  const shown = views
    .toSorted((a, b) => Number(failedGroups.has(b.name)) - Number(failedGroups.has(a.name)) || getRank(a) - getRank(b))
    .slice(0, maxCount);
  const folds = shown.flatMap((view, i): FoldBlock[] => {
    const explorer = RunExplorer.create({ ...view, rowBudget: GROUP_ROW_BUDGET / shown.length }, options, notation);
    if (!explorer) return [];
    const groupRow = groupRows.get(view.name);
    const hasFailedGate = failedGroups.has(view.name);
    const blocks = [
      ...(explorer.hasGrid ? [explorer.createGrid(options.otherColumn)] : explorer.listConfusionTable(MAX_CONFUSIONS)),
      ...(explorer.examples?.listRunBlocks(MAX_FOLD_ROWS) ?? []),
    ];
    const isOpen = i < MAX_OPEN_FOLDS && (hasFailedGate || section === 'matrix');
    const summary = groupRow ? summarizeRow(groupRow) : '';
    return [{ kind: 'fold', section, id: `${section}-${i}`, title: view.name, summary, isOpen, hasFailedGate, blocks }];
  });
  if (folds.length === 0 || shown.length === views.length) return folds;
  const total = formatInteger(views.length);
  const omission = notation.translate([
    `Matrices and rows are shown for ${shown.length} of ${total} groups, starting with those that failed a gate.`,
    `${total} 个分组中有 ${shown.length} 个列出了矩阵和样本，未通过门槛的在前。`,
  ]);
  return [createNote(omission, section), ...folds];
}

/** Links a class to its panel, and a group to its fold. With several models, each model's cell has that model's panel. */
function linkTable(
  table: TableBlock,
  detailsByModel: ReadonlyMap<string, ClassDetails>,
  foldIds: ReadonlyMap<string, string>,
): TableBlock {
  const columnDetails = table.columns.map(({ heading }, k) => detailsByModel.get(k === 0 ? '' : heading));
  const rows = table.rows.map((row): Row => {
    if (row.kind !== 'class') {
      const isGroup = row.kind === 'group' || (row.kind === 'overall' && table.section === 'summary');
      return isGroup ? { ...row, foldId: foldIds.get(row.cells[0].text) } : row;
    }
    return {
      ...row,
      cells: row.cells.map((cell, k) => ({ ...cell, detail: columnDetails[k]?.get(String(row.label)) })),
    };
  });
  return { ...table, rows };
}

/** Adds what only HTML has: a matrix for each model and group, and panels of confusions and example rows. */
export async function addDetails(document: ReportDocument, options: DetailOptions): Promise<ReportDocument> {
  const notation = createNotation({ ...options, headings: undefined });
  const { models, slices } = listViews(options, notation);
  const classCount = Math.max(...models.map(({ run }) => getRunLabels(run).length));
  const detailedModels = models.slice(0, Math.min(MAX_FOLDS, Math.floor(MAX_CLASS_PANELS / classCount)));
  const explorers = new Map(
    detailedModels.flatMap((view) => {
      const rowBudget = MODEL_ROW_BUDGET / detailedModels.length;
      const explorer = RunExplorer.create({ ...view, rowBudget }, options, notation);
      return explorer ? [[view.name, explorer] as const] : [];
    }),
  );
  const onlyModel = explorers.get('');
  const added = [
    ...(onlyModel ? listModelBlocks(onlyModel, options, notation) : []),
    ...listFolds(models.length > 1 ? models : [], 'matrix', document, options, notation),
    ...listFolds(slices, 'groups', document, options, notation),
  ];
  const detailsByModel = new Map(explorers.entries().map(([name, explorer]) => [name, explorer.createClassDetails()]));
  const foldIds = new Map(listBlocks(added, 'fold').map(({ title, id }) => [title, id]));
  const blocks = document.blocks
    .filter(({ section }) => !onlyModel || section !== 'confusions')
    .map((block) => (block.kind === 'table' ? linkTable(block, detailsByModel, foldIds) : block));
  if (detailsByModel.values().some(({ size }) => size > 0)) {
    const hint = notation.translate([
      'Select an underlined entry for the largest confusions of its class, with example rows.',
      '选择带下划线的条目，可查看该类别最主要的混淆及样本。',
    ]);
    blocks.push(createNote(hint, 'classes', 'hint'));
  }
  if (explorers.size > 0 && detailedModels.length < models.length) {
    const omission = notation.translate([
      `Confusions by class are shown for the first ${detailedModels.length} of ${models.length} models.`,
      `${models.length} 个模型中，前 ${detailedModels.length} 个列出了各类别的混淆。`,
    ]);
    blocks.push(createNote(omission, 'classes'));
  }
  for (const { source } of models) await source?.completeRows();
  return { ...document, blocks: [...blocks, ...added] };
}
