/** The index of the first of the ascending `values[low…high]` that is at least `target`; `high` if none is. */
export function findLowerBound(values: ArrayLike<number>, target: number, low = 0, high = values.length): number {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] < target) low = middle + 1;
    else high = middle;
  }
  return low;
}
