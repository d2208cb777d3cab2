import { addErrorLocation, createInputError, createOptionError } from '../core/diagnostics.js';
import { MAX_CLASSES } from '../core/limits.js';
import { parseLiteral } from '../core/literal.js';
import { msg } from '../core/message.js';
import { checkPadding, createRuleLookup, decodeCounts, isClass, resolveClasses } from '../labels/class-rules.js';
import { createClassLimitError, type Label } from '../labels/label.js';
import { toLabelKey } from '../labels/raw-label.js';
import { assembleMatrix, selectLabels } from '../metrics/matrix/assemble.js';
import { sumOmitted } from '../metrics/matrix/matrix.js';
import type { Run } from '../metrics/run.js';
import type { ColumnRef } from './model-columns.js';
import type { ModelPlan, ModelScanner, RowGroup, RunContext, Task, TaskOptions } from './task.js';
import type { UnitMatcher } from './unit-matcher.js';
import { BACKGROUND_CODE, UnitSamples } from './unit-samples.js';

/** The rows of one group, for the metrics that only a task can compute. */
export interface UnitGroup<Details> {
  rows: { id: string; weight: number; details: Details | undefined }[];
  /** The classes of the matrix, without the background. */
  classes: readonly Label[];
  /** Undefined for a label that is no class. */
  resolveLabel(rawLabel: string): Label | undefined;
}

/** A task whose rows are images or sentences, each with any number of samples. */
export interface UnitTaskDefinition<Matcher extends UnitMatcher<Details>, Details> {
  unit: NonNullable<Run['unit']>;
  /** For messages. */
  sampleName: 'boxes' | 'pixels' | 'spans';
  hasBackground: boolean;
  /** Those of `threshold`, `iou` and `scheme` that it uses. */
  options: readonly string[];
  createMatcher(options: TaskOptions): Matcher;
  getRunDetails?(matcher: Matcher, group: UnitGroup<Details>): Pick<Run, 'threshold' | 'iou' | 'taskMetrics'>;
}

export interface UnitState<Matcher, Details> {
  matcher: Matcher;
  samples: UnitSamples;
  /** Undefined for a row that `dropMissing` skipped. */
  details: (Details | undefined)[];
}

const SCORE_OPTIONS = ['score', 'predScore', 'scoreLabels', 'positive', 'thresholdFrom'];
const OTHER_OPTIONS = ['multilabel', 'rowAxis', 'threshold', 'iou', 'scheme'];

/** Delimited text has lists as JSON or as Python prints them. */
function parseCell(cell: unknown): unknown {
  return typeof cell === 'string' ? (parseLiteral(cell) ?? cell) : cell;
}

function createScanner<Matcher extends UnitMatcher<Details>, Details>(
  definition: UnitTaskDefinition<Matcher, Details>,
  { columns, options, request }: ModelPlan,
): ModelScanner<UnitState<Matcher, Details>> {
  if (request.scores === 'required' && !definition.getRunDetails) {
    throw createOptionError(
      msg`${definition.sampleName} have no scores, and so no curves; use the matrix or the report with this {task}`,
    );
  }
  const state: UnitState<Matcher, Details> = {
    matcher: definition.createMatcher(options),
    samples: new UnitSamples(),
    details: [],
  };
  const { matcher, samples, details } = state;
  return {
    keepsRows: true,
    update(batch) {
      const trueCells = batch.getCells(columns.truth);
      const predictedCells = batch.getCells(columns.pred as ColumnRef);
      for (let row = 0; row < batch.length; row++) {
        const isMissing = [trueCells[row], predictedCells[row]].some((cell) => cell === null || cell === undefined);
        try {
          if (isMissing && !options.dropMissing) {
            throw createInputError(
              msg`the ${definition.unit} lacks its true or predicted ${definition.sampleName}; fill them in, or skip such rows with {dropMissing}`,
            );
          }
          if (isMissing) samples.omit('missing', 1);
          details.push(
            isMissing
              ? undefined
              : matcher.matchRow(parseCell(trueCells[row]), parseCell(predictedCells[row]), samples),
          );
        } catch (error) {
          throw addErrorLocation(error, batch.locate(row));
        }
        samples.endRow();
      }
    },
    getState: () => state,
  };
}

function createRunBuilder<Matcher extends UnitMatcher<Details>, Details>(
  definition: UnitTaskDefinition<Matcher, Details>,
  { matcher, samples, details }: UnitState<Matcher, Details>,
  context: RunContext,
): (group: RowGroup) => Run | undefined {
  matcher.finish?.();
  const { file, weights, rowCount, request } = context;
  const options = request.isShard ? { ...context.options, labels: undefined, countInvalid: false } : context.options;
  const [trueLabels, predictedLabels] = [samples.trueCodes, samples.predictedCodes].map((codes) => [...codes.keys()]);
  const resolved = resolveClasses(trueLabels, predictedLabels, options);
  const classes = [...new Set([...resolved.trueClasses, ...resolved.predictedClasses].filter(isClass))];
  if (classes.length > MAX_CLASSES) throw createClassLimitError(file);
  if (classes.length === 0)
    throw createInputError(`the rows have 0 ${definition.sampleName} to count; give at least one`, { file });
  checkPadding(resolved.trueClasses.filter(isClass), options.labels, { file });
  let backgroundLabel = 'background';
  while (classes.includes(backgroundLabel)) backgroundLabel = `(${backgroundLabel})`;
  const background = definition.hasBackground ? backgroundLabel : undefined;
  const trueClasses = resolved.trueClasses.toSpliced(BACKGROUND_CODE, 0, backgroundLabel);
  const predictedClasses = resolved.predictedClasses.toSpliced(BACKGROUND_CODE, 0, backgroundLabel);
  const statedLabels =
    options.labels &&
    context.matchLabels(
      Array.from(options.labels).filter((label) => label !== background),
      classes,
    );
  const resolveLabel = createLabelResolver(classes, options);

  return (group) => {
    const rows = group.rows ?? Uint32Array.from({ length: rowCount }, (_, row) => row);
    const selection = samples.selectRows(rows, weights);
    const counts = decodeCounts(selection, trueClasses, predictedClasses, false);
    const cells = { ...counts, background, omitted: sumOmitted([counts.omitted, ...selection.omissions]) };
    const groupClasses = cells.classes.filter((label) => label !== background);
    if (groupClasses.length === 0 && group.codes) return undefined;
    const matrix = group.codes
      ? assembleMatrix({ ...cells, classes: [...cells.classes, ...(statedLabels ?? [])] }, statedLabels)
      : selectLabels(cells, statedLabels, options);

    const keys = group.selectKeys(group.rows);
    const rowIndices = keys.rowIndices ?? rows;
    const ids = keys.ids ?? Array.from(rowIndices, (row) => String(row + 1));
    const decoded = selection.decode(trueClasses, predictedClasses);
    const run: Run = {
      matrix,
      unit: definition.unit,
      samples: {
        yTrue: decoded.yTrue,
        yPred: decoded.yPred,
        sampleWeight: decoded.sampleWeight,
        rowIndices: decoded.subjectIndices.map((subject) => rowIndices[subject]),
        subjects: {
          ids,
          indices: decoded.subjectIndices,
          rowIndices,
          ...(keys.subjects && { clusters: keys.subjects }),
        },
      },
    };
    if (!definition.getRunDetails) return run;
    const groupRows = Array.from(rows, (row, i) => ({
      id: ids[i],
      weight: weights?.[row] ?? 1,
      details: details[row],
    }));
    return {
      ...run,
      ...definition.getRunDetails(matcher, {
        rows: groupRows,
        classes: matrix.labels.filter((label) => label !== background),
        resolveLabel,
      }),
    };
  };
}

/** Finds the class of any raw label, also of one that is in no sample. */
function createLabelResolver(classes: readonly Label[], options: TaskOptions): UnitGroup<unknown>['resolveLabel'] {
  const { mapLabel, isIgnored } = createRuleLookup(options);
  const classesByKey = new Map(classes.map((label) => [toLabelKey(label), label]));
  const cache = new Map<string, Label | undefined>();
  const resolveLabel = (rawLabel: string): Label | undefined =>
    isIgnored(rawLabel) ? undefined : classesByKey.get(toLabelKey(mapLabel(rawLabel)));
  return (rawLabel) => cache.getOrInsertComputed(rawLabel, resolveLabel);
}

export function createUnitTask<Matcher extends UnitMatcher<Details>, Details = void>(
  definition: UnitTaskDefinition<Matcher, Details>,
): Task<UnitState<Matcher, Details>> {
  return {
    unsupportedOptions: [...SCORE_OPTIONS, ...OTHER_OPTIONS].filter((name) => !definition.options.includes(name)),
    createScanner: (plan) => createScanner(definition, plan),
    finish: (state, context) => createRunBuilder(definition, state, context),
  };
}
