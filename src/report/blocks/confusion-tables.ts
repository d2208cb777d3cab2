import type { CellCount, ComparedCounts } from '../cell-counts.js';
import type { Cell, TableBlock } from '../document.js';
import type { Notation } from '../notation.js';
import { subtractCounts } from './matrix-table.js';

export interface Confusion extends CellCount {
  /** From the base run; 0 if there is none. */
  change: number;
}

/** The cells off the diagonal of either run, by descending change and then count. */
export function listConfusions({ counts, baseCounts }: ComparedCounts): Confusion[] {
  const emptiedCells = (baseCounts?.listCells() ?? [])
    .filter(({ actual, predicted }) => counts.getCount(actual, predicted) === 0)
    .map((cell) => ({ ...cell, count: 0 }));
  return [...counts.listCells(), ...emptiedCells]
    .filter(({ actual, predicted }) => actual !== predicted)
    .map(({ actual, predicted, count }) => ({
      actual,
      predicted,
      count,
      change: baseCounts ? subtractCounts(count, baseCounts.getCount(actual, predicted)) : 0,
    }))
    .sort((a, b) => b.change - a.change || b.count - a.count);
}

export function createConfusionTable(
  confusions: readonly Confusion[],
  { counts, baseCounts, getName }: ComparedCounts,
  notation: Notation,
): TableBlock {
  const { strings, formatCount } = notation;
  const listNumberCells = ({ actual, predicted, count, change }: Confusion): Cell[] => {
    if (!baseCounts) {
      const rate = actual === null ? undefined : count / counts.getRowTotal(actual);
      return [{ text: formatCount(count) }, { text: notation.formatMetric(rate) }];
    }
    const tone = change > 0 ? 'worse' : 'better';
    return [
      { text: formatCount(baseCounts.getCount(actual, predicted)) },
      { text: formatCount(count) },
      { text: notation.formatCountChange(change), tone: change === 0 ? undefined : tone },
    ];
  };
  const numberHeadings = baseCounts
    ? [strings.base, strings.next, strings.change]
    : [strings.count, notation.appendUnit(strings.rate)];
  return {
    kind: 'table',
    section: 'confusions',
    title: baseCounts ? strings.growthTitle : strings.mostConfusedTitle,
    needsTitle: baseCounts !== undefined,
    columns: [
      { heading: strings.true, isText: true },
      { heading: strings.mistakenFor, isText: true },
      ...numberHeadings.map((heading) => ({ heading })),
    ],
    rows: confusions.map((confusion) => ({
      kind: 'confusion',
      cells: [
        { text: getName(confusion.actual) },
        { text: getName(confusion.predicted) },
        ...listNumberCells(confusion),
      ],
    })),
  };
}
