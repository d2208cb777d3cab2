/** Absolute SVG path data as relative, with the shorthands that a TrueType outline mostly allows. It halves the size. */
export function compactPath(data: string): string {
  let [x, y, startX, startY] = [0, 0, 0, 0];
  /** From the last control point to the pen. */
  let tangent = '';
  let compact = '';
  for (const [, command, numbers] of data.matchAll(/([MLQCZ])([^MLQCZ]*)/g)) {
    const absolute = numbers ? numbers.split(/[ ,]/).map(Number) : [startX, startY];
    const deltas = absolute.map((value, i) => Math.round(100 * (value - (i % 2 ? y : x))) / 100);
    let [letter, operands] = [command.toLowerCase(), deltas];
    if (command === 'Z') operands = [];
    else if (command === 'L' && deltas.includes(0))
      [letter, operands] = deltas[0] ? ['h', [deltas[0]]] : ['v', [deltas[1]]];
    else if (command === 'Q' && tangent === `${deltas[0]} ${deltas[1]}`) [letter, operands] = ['t', deltas.slice(2)];
    compact += letter + operands.join(' ').replaceAll(' -', '-');
    tangent = command === 'Q' ? `${deltas[2] - deltas[0]} ${deltas[3] - deltas[1]}` : '';
    [x, y] = absolute.slice(-2);
    if (command === 'M') [startX, startY] = [x, y];
  }
  return compact;
}
