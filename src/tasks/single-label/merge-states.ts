import { createInputError } from '../../core/diagnostics.js';
import { concatArrays, concatCodes } from '../../core/growable-array.js';
import { checkScoreCount } from '../../metrics/curves/validate-scores.js';
import { GroupTally, selectCounts } from '../group-counts.js';
import { type LabelData, mergeLabelData } from '../label-column.js';
import type { ScoreArray, ScoreData } from '../score-reader.js';
import type { ModelPlan } from '../task.js';
import type { SingleLabelState } from './scanner.js';

/** Undefined if any part left the scores out. */
function mergeScores(parts: readonly (ScoreData | undefined)[], rowCounts: readonly number[]): ScoreData | undefined {
  if (!parts.every((part) => part !== undefined)) return undefined;
  const filled = parts.filter(({ width }) => width !== undefined);
  const keys = filled.some((part) => part.keys) ? [...new Set(filled.flatMap((part) => part.keys ?? []))] : undefined;
  const width = keys?.length ?? filled[0]?.width;
  if (filled.some((part) => (keys ? !part.keys : part.width !== width))) {
    throw createInputError(
      'the parts differ in the form or number of their scores; use identical columns in all parts',
    );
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

/** The state of a table from those of its consecutive parts. */
export function mergeStates(
  states: readonly SingleLabelState[],
  groupCodeMaps: readonly (readonly number[])[],
  { options }: ModelPlan,
): SingleLabelState {
  const rowCounts = states.map(({ rowCount }) => rowCount);
  const truth = mergeLabelData(
    states.map((state) => state.truth),
    'true',
    options,
  );
  const predictions =
    states[0].predictions &&
    mergeLabelData(
      states.map((state) => state.predictions as LabelData),
      'pred',
      options,
    );
  const predictedCodeMaps = predictions?.codeMaps ?? [];
  const tally = new GroupTally();
  for (const [i, { counts }] of states.entries()) {
    for (const groupCode of counts.triples.keys()) {
      selectCounts(counts, [groupCode]).forEach((row, column, count) => {
        tally.addCell(groupCodeMaps[i][groupCode], truth.codeMaps[i][row], predictedCodeMaps[i][column], count);
      });
    }
  }
  const mergeCodes = (key: 'trueCodes' | 'predictedCodes', codeMaps: readonly number[][]): Uint32Array | undefined => {
    const parts = states.flatMap((state) => state[key] ?? []);
    return parts.length < states.length ? undefined : concatCodes(parts, codeMaps);
  };
  return {
    rowCount: rowCounts.reduce((total, count) => total + count, 0),
    truth: truth.data,
    predictions: predictions?.data,
    counts: { ...tally.finish(), fractional: states.some(({ counts }) => counts.fractional) },
    trueCodes: mergeCodes('trueCodes', truth.codeMaps),
    predictedCodes: mergeCodes('predictedCodes', predictedCodeMaps),
    scores: mergeScores(
      states.map(({ scores }) => scores),
      rowCounts,
    ),
    predScores: mergeScores(
      states.map(({ predScores }) => predScores),
      rowCounts,
    ),
    scoreProblem: states.find(({ scoreProblem }) => scoreProblem)?.scoreProblem,
  };
}
