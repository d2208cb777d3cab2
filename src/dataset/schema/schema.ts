import { createInputError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { getColumnNames, type Table } from '../../io/table.js';
import type { RunEntry, SourceDescription } from '../../metrics/run-set.js';
import { type ColumnRef, listModelColumns, type ModelColumns } from '../../tasks/model-columns.js';
import { isConventionalName } from '../../tasks/role-names.js';
import { type ReadOptions, type ReadRequest, toList } from '../read-options.js';
import {
  createAmbiguousColumnError,
  createMissingColumnError,
  hasIdHeading,
  listCountHeadings,
} from './column-names.js';
import { createColumnRef, findColumn, findPredictedColumns, listTableColumns, resolveColumn } from './column-ref.js';
import { inferModels } from './infer-models.js';

/** The role of each column that is read. It is plain data, so that it can be sent to a worker. */
export interface Schema {
  models: ModelColumns[];
  /** If set, the models depend on the true classes, and the only model has no more than the true column. */
  needsTrueClasses: boolean;
  weight?: ColumnRef;
  by: ColumnRef[];
  subject?: ColumnRef;
  id?: ColumnRef;
  /** An id column that was only found by its name is used if its values are distinct, and never causes an error. */
  isIdStated: boolean;
  /** A join has already checked them. */
  areIdsDistinct: boolean;
  /** An unused column that may put several models in the rows of one table. */
  modelColumn?: string;
}

function findTrueColumn(table: Table, options: ReadOptions, statedHeadings: readonly string[]): ColumnRef {
  const predHeadings = toList(options.pred).map((name) => resolveColumn(table, 'pred', name).name);
  // Beside another candidate, a list named `labels` belongs to the scores.
  const hasOtherTruth = table.columns.some(({ name, isNested }) => !isNested && isConventionalName(name, 'true'));
  const listHeadings = table.columns.filter(({ isNested }) => isNested && hasOtherTruth).map(({ name }) => name);
  const usedHeadings = [...statedHeadings, ...predHeadings, ...toList(options.score), ...listHeadings];
  const truth = findColumn(table, 'true', options.true, usedHeadings, options);
  if (!truth) throw createMissingColumnError(table, 'true', '', options);
  if (!predHeadings.includes(truth.name)) return truth;
  throw createInputError(msg`{true} and {pred} name the same column; name two`, { file: table.name });
}

/** The models of a task whose cells are boxes, masks or tags. */
function inferUnitModels(table: Table, options: ReadOptions, truth: ColumnRef): ModelColumns[] {
  const stated = toList(options.pred).map((name) => resolveColumn(table, 'pred', name));
  const preds = stated.length > 0 ? stated : findPredictedColumns(table, [truth.name]);
  if (preds.length === 0) throw createMissingColumnError(table, 'pred');
  return preds.map((pred) => ({ name: pred.name, truth, pred }));
}

/**
 * Assigns roles to columns by the options, and else by names and types.
 * @param trueClasses What an earlier pass over the table found.
 */
export async function inferSchema(
  table: Table,
  options: ReadOptions,
  request: ReadRequest,
  trueClasses?: readonly string[],
): Promise<Schema> {
  const allHeadings = getColumnNames(table);
  const resolveStated = (role: 'weight' | 'by' | 'id' | 'subject'): ColumnRef[] =>
    toList(options[role])
      .flatMap((name) => (role === 'by' && !allHeadings.includes(name) ? name.split(',') : name))
      .map((name) => resolveColumn(table, role, name));
  const [[statedWeight], by, [statedId], [subject]] = (['weight', 'by', 'id', 'subject'] as const).map(resolveStated);
  const foundWeight = options.weight === undefined ? findColumn(table, 'weight', undefined) : undefined;
  const keyHeadings = [statedWeight ?? foundWeight, ...by, statedId, subject].flatMap((ref) => ref?.name ?? []);

  let models: ModelColumns[] | undefined;
  let needsTrueClasses = false;
  if (options.multilabel)
    models = await (await import('./multilabel-columns.js')).inferMultilabelModels(table, options, request);
  else {
    const truth = findTrueColumn(table, options, keyHeadings);
    const headings = allHeadings.filter((heading) => heading !== truth.name && !keyHeadings.includes(heading));
    models = options.task
      ? inferUnitModels(table, options, truth)
      : inferModels({ table, options, request, truth, headings, trueClasses });
    needsTrueClasses = !models;
    models ??= [{ name: truth.name, truth }];
  }

  const modelHeadings = listTableColumns(models.flatMap(listModelColumns));
  const unused = allHeadings.filter((heading) => !keyHeadings.includes(heading) && !modelHeadings.has(heading));
  const mayHaveCounts =
    options.weight === undefined &&
    !foundWeight &&
    !statedId &&
    !options.task &&
    !needsTrueClasses &&
    !hasIdHeading(unused);
  const countHeadings = mayHaveCounts ? listCountHeadings(unused) : [];
  if (countHeadings.length > 1) throw createAmbiguousColumnError(table, 'weight', countHeadings);
  const idHeadings = unused.filter((heading) => isConventionalName(heading, 'id'));
  const modelColumn =
    idHeadings.length === 1 && by.length === 0
      ? unused.find((heading) => /^model(_?name)?$/i.test(heading))
      : undefined;
  const needsIds = request.ids === true || options.task !== undefined || modelColumn !== undefined;
  const [countHeading] = countHeadings;
  return {
    models,
    needsTrueClasses,
    weight:
      statedWeight ?? foundWeight ?? (countHeading === undefined ? undefined : createColumnRef(table, countHeading)),
    by,
    subject,
    id: statedId ?? (needsIds && idHeadings.length === 1 ? createColumnRef(table, idHeadings[0]) : undefined),
    isIdStated: statedId !== undefined,
    areIdsDistinct: statedId !== undefined && options.trueFile !== undefined && options.task === undefined,
    modelColumn,
  };
}

export function listSchemaColumns({ models, weight, by, id, subject }: Schema): ColumnRef[] {
  return [...models.flatMap(listModelColumns), weight, ...by, id, subject].filter((ref) => ref !== undefined);
}

/** The columns of each role that the runs were computed from. */
export function describeSchema(schema: Schema, entries: readonly RunEntry[]): SourceDescription['columns'] {
  const { models, weight, by, id, subject } = schema;
  const runs = entries.filter(({ slice }) => slice === undefined).map(({ run }) => run);
  const samples = runs.map((run) => ('yTrue' in run ? { ids: run.ids, predScore: undefined } : run.samples));
  const usesScores = ({ pred, scores }: ModelColumns, i: number): boolean => {
    const run = runs[i];
    return !pred || (scores?.origin !== 'pred' && ('yTrue' in run ? run.yScore : run.scores) !== undefined);
  };
  const refsByRole = {
    true: [models[0].truth],
    pred: models.map(({ pred }) => pred),
    score: models.filter(usesScores).flatMap(({ scores }) => scores?.refs),
    predScore: samples[0]?.predScore ? [models[0].predScore] : [],
    weight: [weight],
    id: schema.isIdStated || samples[0]?.ids || 'unit' in runs[0] ? [id] : [],
    by,
    subject: [subject],
  };
  const roles = Object.entries(refsByRole).flatMap(([role, refs]) => {
    const names = [...new Set(refs.flatMap((ref) => ref?.parts ?? ref ?? []).map(({ name }) => name))];
    return names.length > 0 ? [[role, names.length > 1 ? names : names[0]]] : [];
  });
  return Object.fromEntries(roles);
}
