/** Past these, a screen reader would take too long over every cell or name. */
const MAX_DESCRIBED_ROWS = 12;
const MAX_DESCRIBED_NAMES = 30;

export function describeNames(names: readonly string[]): string {
  return names.slice(0, MAX_DESCRIBED_NAMES).join(', ') + (names.length > MAX_DESCRIBED_NAMES ? ', …' : '');
}

/** Each row's name and values, for a small matrix. */
export function describeRows(
  rowNames: readonly string[],
  values: Float64Array,
  format: (value: number) => string,
): string {
  const width = values.length / rowNames.length;
  if (Math.max(rowNames.length, width - 2) > MAX_DESCRIBED_ROWS) return '';
  const formatValue = (value: number): string => (Number.isNaN(value) ? '–' : format(value));
  return rowNames
    .map(
      (name, row) =>
        ` ${name}: ${Array.from(values.subarray(row * width, (row + 1) * width), formatValue).join(', ')}.`,
    )
    .join('');
}
