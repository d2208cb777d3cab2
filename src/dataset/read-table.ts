import { ConfmatError, createInputError, createOptionError, emitWarning } from '../core/diagnostics.js';
import { formatList, quoteValue } from '../core/format-value.js';
import { msg, referToOption } from '../core/message.js';
import { runStepsAsync } from '../core/steps.js';
import type { Table } from '../io/table.js';
import { matchLabels } from '../labels/raw-label.js';
import { ignoresPadding } from '../metrics/matrix/align-arrays.js';
import type { RunEntry, RunSet } from '../metrics/run-set.js';
import { getTaskName, TASK_LOADERS } from '../tasks/registry.js';
import type { RowGroup, Task } from '../tasks/task.js';
import type { OpenedTable } from './open/open-input.js';
import type { ReadOptions, ReadRequest } from './read-options.js';
import { resolveDivisors } from './scan/count-reader.js';
import type { Scan, ScanPlan } from './scan/scan.js';
import { createModelPlans, scanTable } from './scan/scanner.js';
import { createMissingPathError } from './schema/column-ref.js';
import { checkCountColumns } from './schema/count-column.js';
import { describeSchema, inferSchema, listSchemaColumns, type Schema } from './schema/schema.js';
import { splitGroups } from './split-groups.js';

/** Below this size, starting a worker costs more than it saves. */
const MIN_PARALLEL_BYTES = 16_000_000;
const MIN_PARALLEL_ROWS = 1_000_000;
/** Until the rows show otherwise, a point is the decimal mark and a comma separates thousands. */
const DEFAULT_WEIGHT_DIVISORS = [1, 1000, 1];

/** Rows of weight 0 equal absent rows, so a group of only those has no run. */
function hasZeroWeight({ rows }: RowGroup, scan: Scan): boolean {
  const weights = scan.rows?.weights;
  if (!weights || !rows) return false;
  return rows.every((row) => weights[row] === 0);
}

/** Reads one table: infers its schema, scans it, and scans it again if the rows revise what was assumed. */
class TableReader {
  /** With sequences of tokens, it has a row for each token. */
  private table: Table;
  private usedWorkers = false;

  constructor(
    private readonly opened: OpenedTable,
    private readonly task: Task,
    private readonly options: ReadOptions,
    private readonly request: ReadRequest,
    private readonly allowsWorkers: boolean,
  ) {
    this.table = opened.table;
  }

  async read(): Promise<RunSet> {
    const { opened, task, options, request } = this;
    const columnCount = opened.table.columns.length;
    try {
      return await this.buildRunSet(...(await this.scanWithFinalPlan()));
    } catch (error) {
      if (!(error instanceof ConfmatError)) throw error;
      // Workers know only relative line numbers, and a field may first occur in a later record.
      const needsLine = this.usedWorkers && error.location.line !== undefined;
      if (!needsLine && opened.table.columns.length === columnCount) throw error;
      return new TableReader(opened, task, options, request, this.allowsWorkers && !needsLine).read();
    }
  }

  private createPlan(schema: Schema, weightDivisors: readonly number[]): ScanPlan {
    const { matrix, scores, predScore, isShard, thresholds } = this.request;
    const checksIds =
      schema.id !== undefined && (schema.modelColumn !== undefined || (schema.isIdStated && !schema.areIdsDistinct));
    const samples = this.request.samples === true || checksIds || schema.subject !== undefined;
    return { schema, thresholds, weightDivisors, request: { matrix, scores, predScore, isShard, samples } };
  }

  /** Plans and scans until the rows confirm the plan. A schema that waits for the true classes scans only those. */
  private async scanWithFinalPlan(): Promise<[ScanPlan, Scan]> {
    const { opened, task, options, request } = this;
    let schema: Schema;
    try {
      schema = await inferSchema(opened.table, options, request);
    } catch (error) {
      if (opened.table.format.includes('JSON Lines')) for await (const _ of opened.table.readBatches(new Set()));
      throw error;
    }
    if (schema.needsTrueClasses) opened.retain();
    let plan = this.createPlan(schema, DEFAULT_WEIGHT_DIVISORS);
    for (;;) {
      const scan = await this.scan(plan);
      const trueClasses = task.listTrueLabels?.(scan.states[0], options);
      const divisors = scan.numberFormat.ambiguousExample
        ? resolveDivisors(scan.numberFormat, 'a weight')
        : plan.weightDivisors;
      const revised = this.createPlan(await inferSchema(opened.table, options, request, trueClasses), divisors);
      const describePlan = (candidate: ScanPlan): string =>
        JSON.stringify([
          listSchemaColumns(candidate.schema).map(({ name }) => name),
          candidate.weightDivisors,
          candidate.schema.needsTrueClasses,
        ]);
      if (describePlan(revised) === describePlan(plan)) return [plan, scan];
      plan = revised;
    }
  }

  private async scan(plan: ScanPlan): Promise<Scan> {
    const { task, options, opened } = this;
    const { table, paths } = opened;
    const { truth } = plan.schema.models[0];
    const maySplitTokens = getTaskName(options) === 'single-label' && table.format !== 'arrays';
    const isLarge = (table.byteCount ?? 0) >= MIN_PARALLEL_BYTES || (table.rowCount ?? 0) >= MIN_PARALLEL_ROWS;
    let scan: Scan | undefined;
    if (maySplitTokens && truth.isNested && (options.multilabel === false || ignoresPadding(options.ignore))) {
      this.table = (await import('./open/flatten-table.js')).flattenTable(table, truth);
    } else if (isLarge && paths && task.merge && this.allowsWorkers) {
      scan = await (await import('./scan/parallel-scan.js')).scanInParallel(table, paths, task, plan, options);
      this.usedWorkers ||= scan !== undefined;
    }
    scan ??= await scanTable(this.table, task, plan, options);
    if (scan.rowCount === 0)
      throw createInputError('the table has 0 data rows; check the program that wrote it', { file: table.name });
    const { foundPaths } = scan;
    const refs = listSchemaColumns(scan.rows ? plan.schema : { ...plan.schema, id: undefined });
    const missing = refs.find(({ name, path }) => path.length > 0 && !foundPaths.has(name));
    if (missing) throw createMissingPathError(table, missing);
    return scan;
  }

  private async buildRunSet(plan: ScanPlan, scan: Scan): Promise<RunSet> {
    const { table, task, options, request } = this;
    const { schema } = plan;
    const file = table.name;
    const { pred, scores } = schema.models[0];
    if (options.score && pred && !scores && request.scores === undefined) {
      emitWarning(
        options,
        msg`the predictions are those in ${quoteValue(pred.name)}, and {score} is not used; set {threshold} to predict from it`,
        { file },
      );
    }
    const assumptions = new Set(this.opened.assumptions);
    const groups = await runStepsAsync(splitGroups(scan, schema, file, options), { signal: options.signal });
    const emptySlices = new Set<string>();
    const entries = createModelPlans(plan, options).flatMap((modelPlan, i) => {
      const buildRun = task.finish(scan.states[i], {
        ...modelPlan,
        file,
        rowCount: scan.rowCount,
        isWeighted: schema.weight !== undefined,
        groupCodes: scan.rows?.groupCodes,
        weights: scan.rows?.weights,
        matchLabels: (values, classes) => (request.resolveNames ?? matchLabels)(Array.from(values), classes),
        addAssumption: (text) => assumptions.add(text),
      });
      return groups.flatMap(([slice, group]): RunEntry[] => {
        const run = slice !== undefined && hasZeroWeight(group, scan) ? undefined : buildRun(group);
        if (run) return [{ model: modelPlan.columns.name, ...(slice !== undefined && { slice }), run }];
        if (slice === undefined)
          throw createInputError(msg`{ignore} and {dropMissing} leave no rows; check their values`, { file });
        emptySlices.add(slice);
        return [];
      });
    });
    if (emptySlices.size > 0) {
      const names = formatList([...emptySlices]);
      emitWarning(options, msg`{by} has no result for ${names}, whose rows have 0 samples to count`, { file });
    }
    if (options.weight === undefined && table === this.opened.table && options.task === undefined) {
      await checkCountColumns(table, schema, entries, options);
    }
    if (request.rows || request.columns?.length) {
      const { checkColumns, createRowReader } = await import('./read-rows.js');
      await checkColumns(this.opened.table, request.columns ?? []);
      const readRows = request.rows ? createRowReader(table, this.opened.files) : undefined;
      if (readRows) for (const { run } of entries) run.readRows = readRows;
    }
    const { files } = this.opened;
    const source = {
      name: file,
      rowCount: scan.rowCount,
      columns: describeSchema(schema, entries),
      ...(files && { files: [...files] }),
    };
    return { entries, sources: [assumptions.size > 0 ? { ...source, assumptions: [...assumptions] } : source] };
  }
}

/** The runs of one table, with each model named by its column. */
export async function readTable(
  opened: OpenedTable,
  statedOptions: ReadOptions,
  request: ReadRequest,
): Promise<RunSet> {
  const options = { ...statedOptions, ...opened.roles };
  if (statedOptions.score === false) options.score = false;
  const taskName = getTaskName(options);
  const task = await TASK_LOADERS[taskName]();
  const unsupported = task.unsupportedOptions.find((name) => (options[name as keyof ReadOptions] ?? false) !== false);
  if (unsupported)
    throw createOptionError(msg`${referToOption(unsupported)} does not apply to ${taskName} data; omit it`);
  if (request.rows || request.columns?.length) opened.retain();
  return new TableReader(opened, task, options, request, true).read();
}
