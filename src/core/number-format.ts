import { throwInvalidOption } from './options.js';

export type NumberFormat = (value: number) => string;

const SPEC = /^([+ -])?([,_])?(?:\.(\d{1,2}))?([dfFeEgG%])$/;

/** `toFixed`, but a tie goes to the even digit, as in Python, and large values keep their digits. */
export function formatFixed(value: number, decimals: number): string {
  const magnitude = Math.abs(value);
  if (magnitude >= 1e21 && magnitude < Infinity) return `${BigInt(value)}${(0).toFixed(decimals).slice(1)}`;
  // A double lies halfway between two results exactly when it is an odd multiple of 2^-(decimals + 1).
  if ((magnitude * 2 ** (decimals + 1)) % 2 === 1) {
    const truncated = value.toFixed(decimals + 1).replace(/\.?5$/, '');
    if (Number(truncated.at(-1)) % 2 === 0) return truncated;
  }
  return value.toFixed(decimals);
}

/** The mantissa and exponent of a value that is not negative, with ties to even. */
function splitScientific(magnitude: number, decimals: number): [mantissa: string, exponent: number] {
  const [exact, power] = magnitude.toExponential(100).split('e');
  const tieAtEvenDigit = /^[02468]50*$/.test(exact.replace('.', '').slice(decimals));
  if (tieAtEvenDigit) return [exact.slice(0, decimals ? decimals + 2 : 1), Number(power)];
  const [mantissa, exponent] = magnitude.toExponential(decimals).split('e');
  return [mantissa, Number(exponent)];
}

function appendExponent(mantissa: string, exponent: number): string {
  return `${mantissa}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

function formatGeneral(magnitude: number, digits: number): string {
  const trimZeros = (text: string): string => (text.includes('.') ? text.replace(/\.?0*$/, '') : text);
  const [mantissa, exponent] = splitScientific(magnitude, digits - 1);
  if (exponent < -4 || exponent >= digits) return appendExponent(trimZeros(mantissa), exponent);
  return trimZeros(formatFixed(magnitude, digits - 1 - exponent));
}

function createUnsignedFormat(type: string, precision: number): NumberFormat {
  switch (type.toLowerCase()) {
    case 'd':
      return (magnitude) => (Number.isSafeInteger(magnitude) ? String(magnitude) : formatFixed(magnitude, 0));
    case '%':
      return (magnitude) => `${formatFixed(magnitude * 100, precision)}%`;
    case 'e':
      return (magnitude) => appendExponent(...splitScientific(magnitude, precision));
    case 'g':
      return (magnitude) => formatGeneral(magnitude, Math.max(precision, 1));
    default:
      return (magnitude) => formatFixed(magnitude, precision);
  }
}

/** Python's `format(value, spec)` for finite values and specs of the form `[sign][,][.precision]type`. */
export function createNumberFormat(spec: string, option = 'valueFormat'): NumberFormat {
  const [, sign, separator, precision, type] = SPEC.exec(spec) ?? [];
  if (!type || (type === 'd' && precision) || Number(precision) > 20) {
    throwInvalidOption(option, spec, 'a Python format spec such as "d", ",d", ".3f", ".1%", ".2g" or ".1e"');
  }
  const format = createUnsignedFormat(type, Number(precision ?? 6));
  const plus = sign === '+' || sign === ' ' ? sign : '';
  const upper = type === 'E' || type === 'G';
  return (value) => {
    let text = format(Math.abs(value));
    if (separator) text = text.replace(/^\d+/, (integerPart) => integerPart.replace(/\B(?=(\d{3})+$)/g, separator));
    return (value < 0 ? '-' : plus) + (upper ? text.toUpperCase() : text);
  };
}
