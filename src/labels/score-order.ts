import { createInputError, type SourceLocation } from '../core/diagnostics.js';
import { formatList, quoteValue } from '../core/format-value.js';
import { msg } from '../core/message.js';
import type { Label } from './label.js';

/** The weight of the rows of one true class whose highest score is that of one class. */
export interface ArgmaxCount {
  actual: Label;
  predicted: Label;
  count: number;
}

/** Of Cohen's kappa. */
const MAX_CHANCE_AGREEMENT = 0.35;
const MIN_GOOD_AGREEMENT = 0.5;
/** In multiples of √n, the scale of chance variation. */
const MIN_GAIN = 2;

function sumCounts(cells: readonly ArgmaxCount[]): number {
  return cells.reduce((total, { count }) => total + count, 0);
}

/** A greedy one-to-one assignment of predicted to true classes, largest counts first. */
function findBestAssignment(cells: readonly ArgmaxCount[]): ArgmaxCount[] {
  const usedTrue = new Set<Label>();
  const usedPredicted = new Set<Label>();
  const getKey = ({ actual, predicted }: ArgmaxCount): string => `${actual}\n${predicted}`;
  const sorted = cells.toSorted((a, b) => b.count - a.count || (getKey(a) < getKey(b) ? -1 : 1));
  return sorted.filter(({ actual, predicted }) => {
    if (usedTrue.has(actual) || usedPredicted.has(predicted)) return false;
    usedTrue.add(actual);
    usedPredicted.add(predicted);
    return true;
  });
}

/** Refuses an assumed order of scores if another order turns a chance-level model into a good one. */
export function checkAssumedOrder(
  cells: readonly ArgmaxCount[],
  order: readonly Label[],
  location?: SourceLocation,
): void {
  const total = sumCounts(cells);
  const diagonal = cells.filter(({ actual, predicted }) => actual === predicted);
  const getShares = (side: 'actual' | 'predicted'): Map<Label, number> => {
    const groups = Map.groupBy(cells, (cell) => cell[side]);
    return new Map(groups.entries().map(([label, group]) => [label, sumCounts(group) / total]));
  };
  const trueShares = getShares('actual');
  const predictedShares = getShares('predicted');
  const computeKappa = (pairs: readonly Omit<ArgmaxCount, 'count'>[], correct: number): number => {
    const expected = pairs.reduce(
      (sum, { actual, predicted }) => sum + (trueShares.get(actual) ?? 0) * (predictedShares.get(predicted) ?? 0),
      0,
    );
    return (correct / total - expected) / (1 - expected);
  };
  const identity = order.map((label) => ({ actual: label, predicted: label }));
  if (!(computeKappa(identity, sumCounts(diagonal)) <= MAX_CHANCE_AGREEMENT)) return;

  const assignment = findBestAssignment(cells);
  // Any assignment fits one row of each class by chance.
  const gain = sumCounts(assignment) - assignment.length - sumCounts(diagonal);
  const example = assignment.find(({ actual, predicted }) => actual !== predicted);
  const isGood = computeKappa(assignment, sumCounts(assignment)) >= MIN_GOOD_AGREEMENT;
  if (!example || !isGood || gain <= MIN_GAIN * Math.sqrt(total)) return;
  throw createInputError(
    msg`a row's scores were assumed to be those of ${formatList(order)}, but rows of ${quoteValue(example.actual)} mostly peak at that of ${quoteValue(example.predicted)}; give the classes in the model's order in {scoreLabels}`,
    location,
  );
}
