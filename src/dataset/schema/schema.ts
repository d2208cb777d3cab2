import { createInputError, createOptionError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { getColumnNames, type Table } from '../../io/table.js';
import { type ReadOptions, type ReadRequest, toList } from '../read-options.js';
import { createAmbiguousColumnError, createMissingColumnError, isConventionalName } from './column-names.js';
import { type ColumnRef, findColumn, resolveColumn } from './column-ref.js';
import {
  coversClasses,
  describeScoreColumn,
  findScoreColumns,
  resolveScoreColumns,
  type ScoreColumns,
} from './score-columns.js';

/** The columns of one model. With no `pred`, a matrix takes its predictions from the scores. */
export interface ModelSchema {
  name: string;
  pred?: ColumnRef;
  scores?: ScoreColumns;
  predScore?: ColumnRef;
}

/** The role of each column that is read. It is plain data, so that it can be sent to a worker. */
export interface Schema {
  true: ColumnRef;
  /** Empty if the true classes must be read before the models can be inferred. */
  models: ModelSchema[];
  weight?: ColumnRef;
  by?: ColumnRef;
  id?: ColumnRef;
}

/** What an earlier pass over the table established. */
export interface TableFacts {
  trueClasses?: readonly string[];
  countColumn?: ColumnRef;
}

interface InferenceContext {
  table: Table;
  options: ReadOptions;
  request: ReadRequest;
  /** The columns that have no role yet. */
  headings: string[];
  trueClasses: readonly string[] | undefined;
}

/** A list of `score` columns is one for each class if their headings name the classes, and else one for each model. */
function splitStatedScores({ table, options, headings, trueClasses }: InferenceContext): ScoreColumns[] | undefined {
  const names = toList(options.score);
  if (names.length === 0) return [];
  const joint = resolveScoreColumns(table, names, headings);
  if (joint.refs.length === 1) return [joint];
  const perModel = joint.refs.map((ref) => describeScoreColumn(table, ref, 'stated', headings));
  if (toList(options.pred).length > 1 || joint.refs.some(({ isNested }) => isNested)) return perModel;
  if (options.scoreLabels) return [joint];
  if (!trueClasses) return undefined;
  const classes = joint.classes as string[];
  const isNumbered = joint.refs.every(({ name }, i) =>
    new RegExp(`^(p|probs?|proba|logits?|scores?)_?${i}$`, 'i').test(name),
  );
  const isMulticlass = trueClasses.length > 2 && options.positive === undefined;
  const isPerClass =
    coversClasses(classes, trueClasses) || isNumbered || isMulticlass || options.labels?.length === classes.length;
  return isPerClass ? [joint] : perModel;
}

/** The scores of the only model, when `score` is not given. */
function inferScores(context: InferenceContext, pred: ColumnRef | undefined): ScoreColumns | undefined {
  const { table, options, request, headings, trueClasses } = context;
  const needsScores = request.scores === 'required' || options.threshold !== undefined;
  if (pred && !needsScores && !request.scores) return undefined;
  const fromPred = pred && describeScoreColumn(table, pred, 'pred', headings);
  const isConventional = pred && isConventionalName(pred.name, 'pred');
  if (pred && needsScores && options.pred !== undefined && !isConventional) return fromPred;
  const candidates = findScoreColumns(table, headings, trueClasses);
  if (candidates.length === 1) return candidates[0];
  if (candidates.length > 1 && (needsScores || !pred)) {
    throw createAmbiguousColumnError(
      table,
      'score',
      candidates.map(({ refs }) => refs[0].name),
    );
  }
  return needsScores || pred?.isNested ? fromPred : undefined;
}

function inferModels(context: InferenceContext): ModelSchema[] {
  const { table, options, request, headings, trueClasses } = context;
  const statedScores = splitStatedScores(context);
  if (!statedScores) return [];
  const scoreHeadings = statedScores.flatMap(({ refs }) => refs.map(({ name }) => name));
  const usedHeadings = getColumnNames(table).filter(
    (heading) => !headings.includes(heading) || scoreHeadings.includes(heading),
  );
  const needsScores = request.scores === 'required' || options.threshold !== undefined;
  const statedPreds = toList(options.pred).map((name) => resolveColumn(table, 'pred', name));
  const isPredUnused = needsScores && statedScores.length > 0;
  const foundPred =
    statedPreds.length > 0 || isPredUnused ? undefined : findColumn(table, 'pred', undefined, usedHeadings);
  const preds = foundPred ? [foundPred] : statedPreds;
  const modelCount = Math.max(1, preds.length, statedScores.length);
  if (preds.length > 1 && statedScores.length > 0 && statedScores.length !== preds.length) {
    throw createOptionError(
      msg`{pred} names ${preds.length} models and {score} ${statedScores.length}; give one of each a model`,
    );
  }

  const models: ModelSchema[] = [];
  for (let i = 0; i < modelCount; i++) {
    const pred: ColumnRef | undefined = preds[preds.length > 1 ? i : 0];
    const searchContext = {
      ...context,
      headings: modelCount > 1 ? [] : headings.filter((heading) => heading !== pred?.name),
    };
    const mayHavePredScore = pred && modelCount === 1 && options.threshold === undefined && request.scores;
    const predScore = mayHavePredScore ? findColumn(table, 'predScore', options.predScore, usedHeadings) : undefined;
    let scores: ScoreColumns | undefined = statedScores[i] ?? inferScores(searchContext, pred);
    const prefersPredScore =
      request.predScore && predScore && (scores?.origin === 'pred' || options.predScore !== undefined);
    if (prefersPredScore && !request.matrix && !pred?.isNested) scores = undefined;
    else if (!scores && (needsScores || !pred)) {
      if (!trueClasses && headings.length > 0) return [];
      throw needsScores
        ? createMissingColumnError(table, 'score')
        : createMissingColumnError(table, 'pred', msg` or {score}`);
    }
    const usesPred = !(needsScores && scores?.origin === 'pred') && options.threshold === undefined;
    const usesScores = request.scores || needsScores || !pred;
    const name = (preds.length > 1 || !scores ? pred : scores.refs[0])?.name as string;
    models.push({ name, pred: usesPred ? pred : undefined, scores: usesScores ? scores : undefined, predScore });
  }
  return models;
}

/** Assigns roles to columns by the options, and else by names and types. */
export function inferSchema(table: Table, options: ReadOptions, request: ReadRequest, facts: TableFacts): Schema {
  const resolveStated = (role: 'weight' | 'by' | 'id'): ColumnRef | undefined =>
    options[role] ? resolveColumn(table, role, options[role]) : undefined;
  const [statedWeight, by, id] = (['weight', 'by', 'id'] as const).map(resolveStated);
  const statedPreds = toList(options.pred).map((name) => resolveColumn(table, 'pred', name).name);
  const statedHeadings = [statedWeight?.name, by?.name, id?.name, ...statedPreds, ...toList(options.score)];
  // Beside another candidate, a list named `labels` belongs to the scores.
  const hasOtherTruth = table.columns.some(({ name, isNested }) => !isNested && isConventionalName(name, 'true'));
  const listHeadings = table.columns.filter(({ isNested }) => isNested && hasOtherTruth).map(({ name }) => name);
  const truth = findColumn(table, 'true', options.true, [...statedHeadings, ...listHeadings]);
  if (!truth) throw createMissingColumnError(table, 'true');
  if (statedPreds.includes(truth.name)) {
    throw createInputError(msg`{true} and {pred} name the same column; name two`, { file: table.name });
  }
  const foundWeight = options.weight === undefined ? findColumn(table, 'weight', undefined) : undefined;
  const weight = statedWeight ?? foundWeight ?? facts.countColumn;
  const usedHeadings = [truth, weight, by, id].map((ref) => ref?.name);
  const headings = getColumnNames(table).filter((heading) => !usedHeadings.includes(heading));
  return {
    true: truth,
    models: inferModels({ table, options, request, headings, trueClasses: facts.trueClasses }),
    weight,
    by,
    id,
  };
}

export function listModelColumns({ pred, scores, predScore }: ModelSchema): ColumnRef[] {
  return [pred, ...(scores?.refs ?? []), scores?.labelsRef, predScore].filter((ref) => ref !== undefined);
}

export function listSchemaColumns(schema: Schema): ColumnRef[] {
  const refs = [schema.true, schema.weight, schema.by, schema.id, ...schema.models.flatMap(listModelColumns)];
  return refs.filter((ref) => ref !== undefined);
}
