import { createInputError } from '../../core/diagnostics.js';
import type { Tally } from '../../labels/tally.js';
import { checkScoreCount } from '../../metrics/curves/validate-scores.js';
import { LabelColumn, type LabelData, type LabelRole } from './label-column.js';
import {
  forEachTriple,
  getSlice,
  getSliceAmbiguity,
  getSliceGroup,
  type ModelScan,
  packTallies,
  type Scan,
  type ScanPlan,
} from './scan.js';
import { createTally, MAX_OPTIONAL_PRED_SCORES } from './scanner.js';
import type { ScoreArray, ScoreData } from './score-reader.js';

interface MergedLabels {
  data: LabelData;
  /** For each part, the new code of each of its codes. */
  codeMaps: number[][];
}

function mergeLabels(parts: readonly LabelData[], role: LabelRole, plan: ScanPlan): MergedLabels {
  const column = new LabelColumn(parts[0].title, role, plan);
  const { data } = column;
  const codeMaps = parts.map(({ values, locations }) =>
    values.map((value, code) => column.add(value, () => locations[code])),
  );
  for (const part of parts) {
    data.widths = data.widths.union(part.widths);
    data.listTraits = data.listTraits.intersection(part.listTraits);
    data.exampleList ??= part.exampleList;
  }
  return { data, codeMaps };
}

function concatArrays<Values extends Uint32Array | Float64Array | Float32Array>(parts: readonly Values[]): Values {
  const length = parts.reduce((total, part) => total + part.length, 0);
  const result = new (parts[0].constructor as new (length: number) => Values)(length);
  let offset = 0;
  for (const part of parts) {
    result.set(part, offset);
    offset += part.length;
  }
  return result;
}

/** Undefined if any part left the scores out. */
function mergeScores(parts: readonly (ScoreData | undefined)[], rowCounts: readonly number[]): ScoreData | undefined {
  if (!parts.every((part) => part !== undefined)) return undefined;
  const filled = parts.filter(({ width }) => width !== undefined);
  const keys = filled.some((part) => part.keys) ? [...new Set(filled.flatMap((part) => part.keys ?? []))] : undefined;
  const width = keys?.length ?? filled[0]?.width;
  if (filled.some((part) => (keys ? !part.keys : part.width !== width))) {
    throw createInputError('the parts differ in the form or number of their scores; write them alike');
  }
  const isKept = parts.some(({ columns }) => columns.length > 0);
  const columnCount = isKept ? (width ?? 1) : 0;
  checkScoreCount(columnCount * rowCounts.reduce((total, count) => total + count, 0));
  const getColumn = (k: number): ScoreArray =>
    concatArrays(
      parts.map(
        (part, i) =>
          part.columns[keys ? (part.keys?.indexOf(keys[k]) ?? -1) : k] ??
          new Float64Array(rowCounts[i]).fill(Number.NaN),
      ),
    );
  const lacksKeys = filled.some((part) => part.width !== width);
  return {
    width,
    keys,
    floatBits: filled[0]?.floatBits,
    columns: Array.from({ length: columnCount }, (_, k) => getColumn(k)),
    missingLocation:
      parts.find(({ missingLocation }) => missingLocation)?.missingLocation ?? (lacksKeys ? {} : undefined),
  };
}

/** The scan of a table from those of its consecutive parts. */
export function mergeScans(allScans: readonly Scan[], plan: ScanPlan): Scan {
  const scans = allScans.filter(({ rowCount }) => rowCount > 0);
  if (scans.length <= 1) return scans[0] ?? allScans[0];
  const rowCounts = scans.map((scan) => scan.rowCount);
  const rowCount = rowCounts.reduce((total, count) => total + count, 0);
  const truth = mergeLabels(
    scans.map((scan) => scan.truth),
    'true',
    plan,
  );
  const groups =
    plan.schema.by &&
    mergeLabels(
      scans.map((scan) => scan.groups as LabelData),
      'by',
      plan,
    );
  const mapSlice = (slice: number, part: number): number =>
    groups ? getSlice(groups.codeMaps[part][getSliceGroup(slice)], getSliceAmbiguity(slice)) : slice;
  const partRows = scans.flatMap(({ rows }) => rows ?? []);
  const keepsRows = partRows.length === scans.length;

  const mergeModel = (parts: readonly ModelScan[]): ModelScan => {
    const predictions =
      parts[0].predictions &&
      mergeLabels(
        parts.map((part) => part.predictions as LabelData),
        'pred',
        plan,
      );
    const codeMaps = predictions?.codeMaps ?? [];
    const tallies = new Map<number, Tally>();
    for (const [i, { counts }] of parts.entries()) {
      for (const [slice, triples] of counts) {
        const tally = tallies.get(mapSlice(slice, i)) ?? createTally(plan);
        tallies.set(mapSlice(slice, i), tally);
        forEachTriple(triples, (row, column, count) =>
          tally.addCell(truth.codeMaps[i][row], codeMaps[i][column], count),
        );
      }
    }
    const keepsPredScores = plan.requiresPredScore || rowCount <= MAX_OPTIONAL_PRED_SCORES;
    const mapCodes = (part: ModelScan, i: number): Uint32Array =>
      (part.predictedCodes as Uint32Array).map((code) => codeMaps[i][code]);
    return {
      predictions: predictions?.data,
      counts: packTallies(tallies).counts,
      fractional: parts.some(({ fractional }) => fractional),
      predictedCodes: keepsRows && predictions ? concatArrays(parts.map(mapCodes)) : undefined,
      scores: mergeScores(
        parts.map(({ scores }) => scores),
        rowCounts,
      ),
      predScores: keepsPredScores
        ? mergeScores(
            parts.map(({ predScores }) => predScores),
            rowCounts,
          )
        : undefined,
      scoreProblem: parts.find(({ scoreProblem }) => scoreProblem)?.scoreProblem,
    };
  };

  const mergeRows = (): Scan['rows'] => ({
    trueCodes: concatArrays(partRows.map(({ trueCodes }, i) => trueCodes.map((code) => truth.codeMaps[i][code]))),
    slices:
      partRows[0].slices &&
      concatArrays(partRows.map(({ slices }, i) => (slices as Uint32Array).map((slice) => mapSlice(slice, i)))),
    weights: partRows[0].weights && concatArrays(partRows.map(({ weights }) => weights as Float64Array)),
    ids: partRows[0].ids && partRows.flatMap(({ ids }) => ids as string[]),
  });
  return {
    rowCount,
    truth: truth.data,
    groups: groups?.data,
    numberFormat: {
      decimalMarks: new Set(scans.flatMap(({ numberFormat }) => [...numberFormat.decimalMarks])),
      ambiguousExample: scans.find(({ numberFormat }) => numberFormat.ambiguousExample)?.numberFormat.ambiguousExample,
    },
    models: plan.schema.models.map((_, index) => mergeModel(scans.map(({ models }) => models[index]))),
    rows: keepsRows ? mergeRows() : undefined,
  };
}
