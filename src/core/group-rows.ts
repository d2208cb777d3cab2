/** The rows of each code. */
export function groupRows(codes: Uint32Array, codeCount: number): Uint32Array[] {
  const counts = new Uint32Array(codeCount);
  for (let row = 0; row < codes.length; row++) counts[codes[row]]++;
  const groups = Array.from(counts, (count) => new Uint32Array(count));
  counts.fill(0);
  for (let row = 0; row < codes.length; row++) groups[codes[row]][counts[codes[row]]++] = row;
  return groups;
}
