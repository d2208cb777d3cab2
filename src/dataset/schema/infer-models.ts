import { createOptionError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { getColumnNames, type Table } from '../../io/table.js';
import type { ColumnRef, ModelColumns, ScoreColumns } from '../../tasks/model-columns.js';
import { isConventionalName } from '../../tasks/role-names.js';
import { type ReadOptions, type ReadRequest, toList } from '../read-options.js';
import { createAmbiguousColumnError, createMissingColumnError, findRoleWordHeadings } from './column-names.js';
import { createColumnRef, findColumn, findPredictedColumns, resolveColumn } from './column-ref.js';
import { coversClasses, describeScoreColumn, findScoreColumns, resolveScoreColumns } from './score-columns.js';

export interface InferenceContext {
  table: Table;
  options: ReadOptions;
  request: ReadRequest;
  truth: ColumnRef;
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

/** The scores of a model, when `score` is not given. */
function inferScores(
  context: InferenceContext,
  pred: ColumnRef | undefined,
  needsScores: boolean,
): ScoreColumns | undefined {
  const { table, options, request, headings, trueClasses } = context;
  if (options.score === false || (pred && !needsScores && !request.scores)) return undefined;
  const fromPred = pred && describeScoreColumn(table, pred, 'pred', headings);
  if (pred && needsScores && options.pred !== undefined && !isConventionalName(pred.name, 'pred')) return fromPred;
  const isRequired = needsScores || !pred;
  let candidates = findScoreColumns(table, headings, trueClasses);
  if (candidates.length === 0 && trueClasses) {
    // Beside predictions, a heading such as credit_score is more likely a feature.
    const named = findRoleWordHeadings(headings, 'score').filter((heading) => isRequired || !/score/i.test(heading));
    candidates = named.map((heading) =>
      describeScoreColumn(table, createColumnRef(table, heading), 'inferred', headings),
    );
  }
  if (candidates.length === 1) return candidates[0];
  if (candidates.length > 1 && isRequired)
    throw createAmbiguousColumnError(
      table,
      'score',
      candidates.map(({ refs }) => refs[0].name),
    );
  return needsScores || pred?.isNested ? fromPred : undefined;
}

/** The columns of each model of single-label data. Undefined if they depend on the true classes, which are not yet known. */
export function inferModels(context: InferenceContext): ModelColumns[] | undefined {
  const { table, options, request, truth, headings, trueClasses } = context;
  const statedScores = splitStatedScores(context);
  if (!statedScores) return undefined;
  const scoreHeadings = statedScores.flatMap(({ refs }) => refs.map(({ name }) => name));
  const usedHeadings = getColumnNames(table).filter(
    (heading) => !headings.includes(heading) || scoreHeadings.includes(heading),
  );
  const usesThreshold = options.threshold !== undefined;
  const needsScores = request.scores === 'required' || usesThreshold;
  if (options.score === false && needsScores && !request.predScore) {
    throw createOptionError(msg`${usesThreshold ? msg`{threshold}` : 'a curve'} needs scores; omit {score:false}`);
  }
  let preds = toList(options.pred).map((name) => resolveColumn(table, 'pred', name));
  if (preds.length === 0 && !(needsScores && statedScores.length > 0))
    preds = findPredictedColumns(table, usedHeadings);
  const modelCount = Math.max(1, preds.length, statedScores.length);
  if (preds.length > 1 && statedScores.length > 0 && statedScores.length !== preds.length) {
    throw createOptionError(
      msg`{pred} has ${preds.length} models and {score} ${statedScores.length}; give one column of each per model`,
    );
  }
  if (options.predScore !== undefined && (modelCount > 1 || preds.length === 0 || usesThreshold)) {
    throw createOptionError(
      msg`{predScore} applies to one column of predicted labels; name one in {pred}, without {threshold}`,
    );
  }

  const models: ModelColumns[] = [];
  for (let i = 0; i < modelCount; i++) {
    const pred: ColumnRef | undefined = preds[preds.length > 1 ? i : 0];
    const unusedHeadings = modelCount > 1 ? [] : headings.filter((heading) => heading !== pred?.name);
    const isPredScoreStated = options.predScore !== undefined;
    const mayHavePredScore =
      pred && modelCount === 1 && !usesThreshold && request.scores && (options.score !== false || isPredScoreStated);
    const predScore = mayHavePredScore ? findColumn(table, 'predScore', options.predScore, usedHeadings) : undefined;
    let scores: ScoreColumns | undefined =
      statedScores[i] ?? inferScores({ ...context, headings: unusedHeadings }, pred, needsScores);
    const prefersPredScore = request.predScore && predScore && (scores?.origin === 'pred' || isPredScoreStated);
    if (prefersPredScore && !request.matrix && !pred?.isNested) scores = undefined;
    else if (!scores && (needsScores || !pred)) {
      if (!trueClasses && headings.length > 0) return undefined;
      throw needsScores
        ? createMissingColumnError(table, 'score')
        : createMissingColumnError(table, 'pred', msg` or {score}`);
    } else if (
      scores?.origin === 'pred' &&
      needsScores &&
      !trueClasses &&
      findRoleWordHeadings(unusedHeadings, 'score').length > 0
    )
      return undefined;
    const usesPred = !(needsScores && scores?.origin === 'pred') && !usesThreshold;
    const usesScores = request.scores || needsScores || !pred;
    const name = (preds.length > 1 || !scores ? pred : scores.refs[0])?.name as string;
    models.push({
      name,
      truth,
      pred: usesPred ? pred : undefined,
      scores: usesScores ? scores : undefined,
      predScore,
      isPredScoreStated,
    });
  }
  return models;
}
