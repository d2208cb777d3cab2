/** Row indices in ascending order; undefined for all rows. */
export type RowSelection = Uint32Array | undefined;

/** The rows of `selection` that satisfy `isKept`. */
export function filterRows(selection: RowSelection, rowCount: number, isKept: (row: number) => boolean): RowSelection {
  const rows = new Uint32Array(selection?.length ?? rowCount);
  let length = 0;
  for (let i = 0; i < rows.length; i++) {
    const row = selection ? selection[i] : i;
    if (isKept(row)) rows[length++] = row;
  }
  return length === rows.length ? selection : rows.slice(0, length);
}

export function selectRows<Values extends ArrayLike<unknown>>(values: Values, selection: RowSelection): Values {
  if (!selection) return values;
  const selected = new (values.constructor as ArrayConstructor)<unknown>(selection.length);
  for (let i = 0; i < selection.length; i++) selected[i] = values[selection[i]];
  return selected as unknown as Values;
}

export function decodeCodes<Value>(codes: Uint32Array, values: readonly Value[]): Value[] {
  const decoded = new Array<Value>(codes.length);
  for (let i = 0; i < codes.length; i++) decoded[i] = values[codes[i]];
  return decoded;
}
