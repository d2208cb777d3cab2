import { createOptionError } from '../../core/diagnostics.js';
import { formatInteger } from '../../core/format-value.js';
import type { Phrase } from '../../core/locale.js';
import { msg } from '../../core/message.js';
import { type ProgressOptions, runStepsAsync, type Steps } from '../../core/steps.js';
import type { PairingOptions } from '../../metrics/comparison/comparison-types.js';
import { runAsPart } from '../../metrics/report/run-as-part.js';
import { getRunLabels } from '../../metrics/run-access.js';
import {
  listGroupEntries,
  listModelEntries,
  listSliceEntries,
  type RunEntry,
  type RunSet,
} from '../../metrics/run-set.js';
import { listFailedGroups } from '../blocks/verdict.js';
import {
  type Block,
  createNote,
  type FoldBlock,
  listBlocks,
  type ReportDocument,
  type Row,
  type TableBlock,
} from '../document.js';
import { createNotation, type Notation } from '../notation.js';
import type { TextOptions } from '../text-options.js';
import { MAX_RUN_ROWS } from './examples.js';
import { linkBlock } from './link-blocks.js';
import { RowSource } from './row-source.js';
import { MAX_GRID_CLASSES, RunExplorer, type RunView } from './run-explorer.js';

export interface DetailOptions extends TextOptions, PairingOptions, ProgressOptions {
  runs: RunSet;
  isComparison: boolean;
  /** Whether the comparison left out the ids that only the new run has. */
  omitsAddedIds: boolean;
  show?: readonly string[] | undefined;
  keepRows?: boolean | undefined;
  otherColumn?: boolean | undefined;
}

type ViewInput = Omit<RunView, 'rowBudget'>;
/** By name: where a model or group is in its table, and its first metric. */
type GroupRows = ReadonlyMap<string, { index: number; summary: string }>;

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
    'Blue is good and red is bad. Select a cell for its rows; arrow keys move, and Escape closes.',
    '蓝色表示好，红色表示差。选择单元格可查看样本；方向键移动，Esc 关闭。',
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

/** The first metric of a group's row, as in `accuracy 0.9` or `accuracy 0.9 → 0.8`. */
function summarizeRow({ cells }: Row, { columns }: TableBlock): string {
  const { group, heading } = columns[1];
  return group === undefined ? `${heading} ${cells[1].text}` : `${group} ${cells[1].text} → ${cells[2].text}`;
}

function findGroupRows(blocks: readonly Block[]): GroupRows {
  const entries = listBlocks(blocks, 'table').flatMap((table) =>
    table.rows.flatMap((row, index) =>
      row.group === undefined ? [] : [[row.group, { index, summary: summarizeRow(row, table) }] as const],
    ),
  );
  return new Map(entries);
}

/** Those that failed a gate come first. A comparison keeps the order of its table, which is worst first. */
function sortViews(views: readonly ViewInput[], groupRows: GroupRows, options: DetailOptions): ViewInput[] {
  const failedGroups = listFailedGroups(options.gates);
  const getRank = ({ name }: ViewInput): number => (options.isComparison ? (groupRows.get(name)?.index ?? 0) : 0);
  return views.toSorted(
    (a, b) => Number(failedGroups.has(b.name)) - Number(failedGroups.has(a.name)) || getRank(a) - getRank(b),
  );
}

function listFolds(
  explorers: ReadonlyMap<string, RunExplorer>,
  totalCount: number,
  section: 'groups' | 'matrix',
  groupRows: GroupRows,
  options: DetailOptions,
  { translate }: Notation,
): Block[] {
  const failedGroups = listFailedGroups(options.gates);
  const folds = [...explorers].map(([title, explorer], i): FoldBlock => {
    const hasFailedGate = failedGroups.has(title);
    const blocks = [
      ...(explorer.hasGrid ? [explorer.createGrid(options.otherColumn)] : explorer.listConfusionTable(MAX_CONFUSIONS)),
      ...(explorer.examples?.listRunBlocks(MAX_FOLD_ROWS) ?? []),
    ];
    const isOpen = i < MAX_OPEN_FOLDS && (hasFailedGate || section === 'matrix');
    const summary = groupRows.get(title)?.summary ?? '';
    return { kind: 'fold', section, id: `${section}-${i}`, title, summary, isOpen, hasFailedGate, blocks };
  });
  const total = formatInteger(totalCount);
  const omissions: Phrase[] = [];
  if (folds.length > 0 && folds.length < totalCount) {
    omissions.push([
      `Matrices, confusions and rows are shown for ${folds.length} of ${total}, starting with those that failed a gate.`,
      `${total} 个中有 ${folds.length} 个列出了矩阵、混淆和样本，未通过门槛的在前。`,
    ]);
  }
  if (explorers.values().some(({ hasGrid }) => !hasGrid)) {
    omissions.push([
      `With over ${MAX_GRID_CLASSES} classes, or several labels per sample, confusions are listed in place of a grid.`,
      `类别超过 ${MAX_GRID_CLASSES} 个或为多标签数据时，以混淆列表代替矩阵。`,
    ]);
  }
  return [...omissions.map((phrase) => createNote(translate(phrase), section)), ...folds];
}

/** Adds what only HTML has: a matrix for each model and group, and panels of confusions and example rows. */
export async function addDetails(document: ReportDocument, options: DetailOptions): Promise<ReportDocument> {
  const notation = createNotation({ ...options, headings: undefined });
  const { models, slices } = listViews(options, notation);
  const groupRows = findGroupRows(document.blocks);
  const classCount = Math.max(...models.map(({ run }) => getRunLabels(run).length));
  const maxFolds = Math.min(MAX_FOLDS, Math.floor(MAX_FOLD_CELLS / Math.min(classCount, MAX_GRID_CLASSES) ** 2));
  const maxModels = Math.max(1, Math.min(maxFolds, Math.floor(MAX_CLASS_PANELS / classCount)));
  function* explore(
    views: readonly ViewInput[],
    maxCount: number,
    rowBudget: number,
    isRowOrderShared: boolean,
  ): Steps<Map<string, RunExplorer>> {
    const shown = sortViews(views, groupRows, options).slice(0, maxCount);
    const explorers = new Map<string, RunExplorer>();
    for (const [completed, view] of shown.entries()) {
      const steps = RunExplorer.create(
        { ...view, rowBudget: rowBudget / shown.length },
        { ...options, isRowOrderShared },
        notation,
      );
      const explorer = yield* runAsPart(steps, { completed, total: shown.length, name: view.name });
      if (explorer) explorers.set(view.name, explorer);
    }
    return explorers;
  }
  const modelExplorers = await runStepsAsync(
    explore(models, maxModels, MODEL_ROW_BUDGET, options.runs.sources.length === 1),
    options,
  );
  const onlyModel = modelExplorers.get('');
  const sliceExplorers = await runStepsAsync(
    explore(slices, maxFolds, GROUP_ROW_BUDGET, onlyModel?.examples?.isPaired ?? false),
    options,
  );
  const added = [
    ...(onlyModel
      ? listModelBlocks(onlyModel, options, notation)
      : listFolds(modelExplorers, models.length, 'matrix', groupRows, options, notation)),
    ...listFolds(sliceExplorers, slices.length, 'groups', groupRows, options, notation),
  ];
  const foldIds = new Map(listBlocks(added, 'fold').map(({ title, id }) => [title, id]));
  const blocks = document.blocks
    .filter(({ section }) => !onlyModel || section !== 'confusions')
    .map((block) => linkBlock(block, { modelExplorers, sliceExplorers, foldIds }));
  const hasPanels = listBlocks(blocks, 'table').some(({ rows }) =>
    rows.some(({ cells }) => cells.some(({ detail }) => detail)),
  );
  if (hasPanels) {
    const hint = notation.translate([
      'Select an underlined entry for its largest confusions and their rows.',
      '选择带下划线的条目，可查看最主要的混淆及样本。',
    ]);
    blocks.push(createNote(hint, 'classes', 'hint'));
  }
  for (const { source } of models) await source?.completeRows();
  return { ...document, blocks: [...blocks, ...added] };
}
