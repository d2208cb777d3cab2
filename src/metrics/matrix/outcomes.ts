/** One class against the rest. */
export interface Outcomes {
  tp: number;
  fp: number;
  fn: number;
  tn: number;
}

export function sumBy<Item>(items: readonly Item[], getValue: (item: Item, index: number) => number): number {
  return items.reduce((total, item, index) => total + getValue(item, index), 0);
}

/** NaN when there is no sample of the class and no prediction of it. */
export function computeFScore(tp: number, fp: number, fn: number, beta: number): number {
  return ((1 + beta * beta) * tp) / (beta * beta * (tp + fn) + (tp + fp));
}
