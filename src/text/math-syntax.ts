/** A formula between dollar signs that are not escaped. */
const FORMULA = /(?<!\\)(\$(?:[^$\\]|\\.)+\$)/;

/** Plain text at even indices, and at odd ones formulas with their dollar signs. */
export function splitFormulas(text: string): string[] {
  return text.split(FORMULA);
}
