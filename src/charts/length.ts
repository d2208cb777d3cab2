/** Inches, or a number with a unit. */
export type Length = number | `${number}${'in' | 'cm' | 'mm' | 'pt'}`;

const UNITS_PER_INCH: Record<string, number> = { in: 1, cm: 2.54, mm: 25.4, pt: 72 };

/** NaN for anything but a positive length. */
export function toInches(length: unknown): number {
  const [, digits, unit] = typeof length === 'string' ? (/^\s*([\d.]+)\s*(in|cm|mm|pt)?\s*$/i.exec(length) ?? []) : [];
  const inches = typeof length === 'number' ? length : Number(digits) / UNITS_PER_INCH[unit?.toLowerCase() ?? 'in'];
  return inches > 0 && inches < Infinity ? inches : Number.NaN;
}

/** `3.5x2.8` or `89x60mm`, where the last unit applies to both. */
export function parseSizeFlag(text: string): (string | number)[] {
  const unit = /(in|cm|mm|pt)\s*$/i.exec(text)?.[1];
  return text.split(/[x×,]/i).map((side) => (/[a-z]\s*$/i.test(side) || !unit ? side : `${side}${unit}`));
}
