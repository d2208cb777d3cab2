import { ConfmatError, createInputError, emitWarning } from '../core/diagnostics.js';
import { quoteValue } from '../core/format-value.js';
import { msg } from '../core/message.js';
import type { Table } from '../io/table.js';
import { ignoresPadding } from '../metrics/matrix/align-arrays.js';
import type { RunGroups } from '../metrics/run.js';
import { buildModelRuns, combineRunGroups, type PartialRun } from './build-runs.js';
import type { OpenedTable } from './open/open-input.js';
import { type ReadOptions, type ReadRequest, toList } from './read-options.js';
import { isSpelling, resolveTrueSpellings } from './resolve-classes.js';
import type { Scan, ScanPlan } from './scan/scan.js';
import { scanTable } from './scan/scanner.js';
import { findCountColumn, findCountColumnByName } from './schema/count-column.js';
import { inferSchema, listSchemaColumns, type Schema, type TableFacts } from './schema/schema.js';

/** Below this size, starting a worker costs more than it saves. */
const MIN_PARALLEL_BYTES = 16_000_000;
const MIN_PARALLEL_ROWS = 1_000_000;

function createScanPlan(schema: Schema, options: ReadOptions, request: ReadRequest): ScanPlan {
  const { threshold, countInvalid, dropMissing, multilabel } = options;
  const hasSeveralScores = schema.models.some(
    ({ scores }) => scores && (scores.refs.length > 1 || scores.refs[0].isNested),
  );
  // The positive class of a lone score may follow from its heading.
  const needsKeptScores = threshold !== undefined && (typeof threshold === 'string' || hasSeveralScores);
  const needsHeading =
    threshold !== undefined &&
    schema.models.some(({ scores }) => scores?.origin === 'pred' || /[_ .:]/.test(scores?.refs[0].name ?? ''));
  return {
    schema,
    countsScores: request.matrix && !needsKeptScores,
    keepsScores: request.scores !== undefined || needsKeptScores || needsHeading,
    requiresScores: request.scores === 'required' || threshold !== undefined || options.score !== undefined,
    requiresPredScore: request.predScore === true || options.predScore !== undefined,
    keepsSamples: request.samples === true || schema.id !== undefined,
    threshold: typeof threshold === 'number' ? threshold : undefined,
    // Each of two classes may have a few spellings.
    maxBinaryValues: options.labelMap ? Infinity : 6 + toList(options.ignore).length,
    countInvalid,
    dropMissing,
    multilabel,
  };
}

/** Whether each pair of labels occurs at most once in its group, as in a table of counts. */
function hasDistinctPairs({ models }: Scan): boolean {
  return models.every(
    ({ predictions, counts }) =>
      predictions && counts.values().every((triples) => triples.every((value, i) => i % 3 !== 2 || value === 1)),
  );
}

export interface TableResult {
  schema: Schema;
  scan: Scan;
  runs: RunGroups<PartialRun>;
}

/** Reads one table: infers its schema, scans it, and scans it again if the rows revise the schema. */
class TableReader {
  private readonly facts: TableFacts = {};
  private readonly table: Table;
  private usedWorkers = false;

  constructor(
    private readonly opened: OpenedTable,
    private readonly options: ReadOptions,
    private readonly request: ReadRequest,
    private readonly allowsWorkers: boolean,
  ) {
    this.table = opened.table;
  }

  async read(): Promise<TableResult> {
    const { table, options, request } = this;
    const columnCount = table.columns.length;
    try {
      const [schema, scan] = await this.scanWithFinalSchema();
      return { schema, scan, runs: this.buildRuns(schema, scan) };
    } catch (error) {
      if (!(error instanceof ConfmatError)) throw error;
      // Workers know only relative line numbers.
      if (this.usedWorkers && error.location.line) return new TableReader(this.opened, options, request, false).read();
      if (table.columns.length === columnCount) throw error;
      return new TableReader(this.opened, options, request, this.allowsWorkers).read();
    }
  }

  private async inferCompleteSchema(): Promise<Schema> {
    const { table, options, request, facts } = this;
    let schema: Schema;
    try {
      schema = inferSchema(table, options, request, facts);
    } catch (error) {
      // A field may first occur in a later record.
      if (table.format.endsWith('JSON Lines')) for await (const _ of table.readBatches(new Set()));
      throw error;
    }
    if (schema.models.length > 0) return schema;
    this.opened.retain();
    this.learnTrueClasses(await this.scan({ true: schema.true, models: [] }));
    return inferSchema(table, options, request, facts);
  }

  private learnTrueClasses({ truth }: Scan): void {
    const spellings = resolveTrueSpellings(truth, { ...this.options, labelMap: undefined });
    this.facts.trueClasses = [...new Set(spellings.filter(isSpelling))];
  }

  private async scanWithFinalSchema(): Promise<[Schema, Scan]> {
    const { table, options, request, facts } = this;
    let schema = await this.inferCompleteSchema();
    if (options.weight === undefined && !schema.weight) facts.countColumn = findCountColumnByName(table, schema);
    schema = inferSchema(table, options, request, facts);
    const scan = await this.scan(schema);
    this.learnTrueClasses(scan);
    if (options.weight === undefined && !schema.weight && !this.hasSequences(schema)) {
      facts.countColumn = await findCountColumn(
        table,
        inferSchema(table, options, request, facts),
        options,
        hasDistinctPairs(scan),
      );
    }
    const revised = inferSchema(table, options, request, facts);
    const describe = (candidate: Schema): string =>
      JSON.stringify(listSchemaColumns(candidate).map(({ name }) => name));
    return describe(revised) === describe(schema) ? [schema, scan] : [revised, await this.scan(revised)];
  }

  private hasSequences(schema: Schema): boolean {
    const { multilabel, ignore } = this.options;
    return (
      schema.true.isNested !== false &&
      (multilabel === false || ignoresPadding(ignore)) &&
      this.table.format !== 'arrays'
    );
  }

  private async scan(schema: Schema): Promise<Scan> {
    const { table, options, opened } = this;
    const plan = createScanPlan(schema, options, this.request);
    let scan: Scan | undefined;
    const isLarge = (table.byteCount ?? 0) >= MIN_PARALLEL_BYTES || (table.rowCount ?? 0) >= MIN_PARALLEL_ROWS;
    if (this.hasSequences(schema) && schema.true.isNested) {
      const { flattenTable } = await import('./open/flatten-table.js');
      scan = await scanTable(flattenTable(table, schema), plan);
    } else if (isLarge && opened.paths && this.allowsWorkers) {
      const { scanInParallel } = await import('./scan/parallel-scan.js');
      scan = await scanInParallel(table, opened.paths, plan, options);
      this.usedWorkers ||= scan !== undefined;
    }
    scan ??= await scanTable(table, plan);
    if (scan.rowCount === 0) throw createInputError('it has no rows; check what wrote it', { file: table.name });
    return scan;
  }

  private buildRuns(schema: Schema, scan: Scan): RunGroups<PartialRun> {
    const { table, options, request } = this;
    const file = table.name;
    const { requiresScores } = createScanPlan(schema, options, request);
    const trueSpellings = resolveTrueSpellings(scan.truth, options);
    const { pred, scores } = schema.models[0];
    if (options.score !== undefined && pred && !scores) {
      emitWarning(
        options,
        msg`the predictions are those in ${quoteValue(pred.name)}, and {score} is not used; set {threshold} to predict from it`,
        { file },
      );
    }
    const isWeighted = schema.weight !== undefined;
    return combineRunGroups(
      schema.models.map((modelSchema, i) => [
        modelSchema.name,
        buildModelRuns({
          file,
          scan,
          model: scan.models[i],
          schema: modelSchema,
          trueSpellings,
          options,
          request,
          requiresScores,
          isWeighted,
        }),
      ]),
    );
  }
}

export function readTable(opened: OpenedTable, options: ReadOptions, request: ReadRequest): Promise<TableResult> {
  return new TableReader(opened, { ...options, ...opened.roles }, request, true).read();
}
