/** Inches, or a number with a unit. */
export type Length = number | `${number}${'in' | 'cm' | 'mm' | 'pt' | 'px'}`;

const UNITS_PER_INCH: Record<string, number> = { in: 1, cm: 2.54, mm: 25.4, pt: 72 };

/** In pixels at `dpi`. NaN for anything but a positive length. */
export function parseLength(length: unknown, dpi: number): number {
  const match = typeof length === 'string' ? /^\s*([\d.]+)\s*(in|cm|mm|pt|px)?\s*$/i.exec(length) : undefined;
  const amount = typeof length === 'number' ? length : Number(match?.[1]);
  const unit = match?.[2]?.toLowerCase() ?? 'in';
  if (!(amount > 0 && amount < Infinity)) return Number.NaN;
  return unit === 'px' ? amount : (amount / UNITS_PER_INCH[unit]) * dpi;
}

/** `3.5x2.8`, `89x60mm` or `800x600px`, where the last unit applies to both. */
export function parseSizeFlag(text: string): (string | number)[] {
  const unit = /(in|cm|mm|pt|px)\s*$/i.exec(text)?.[1];
  return text.split(/(?<!p)x|[×,]/i).map((side) => (/[a-z]\s*$/i.test(side) || !unit ? side : `${side}${unit}`));
}
