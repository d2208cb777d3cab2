import { type Phrase, translate } from '../core/locale.js';
import { formatFixed } from '../core/number-format.js';
import { getMetric, type MetricName } from '../metrics/registry.js';
import type { Cell } from './document.js';
import { type CustomHeadings, parseHeadings } from './headings.js';
import { getStrings, type Strings } from './phrases.js';
import type { DocumentOptions } from './text-options.js';

/** A result that went through JSON has null for NaN. */
export type MaybeNumber = number | null | undefined;

export interface Estimate {
  value: MaybeNumber;
  interval?: readonly [low: number, high: number] | null | undefined;
  /** Of a change. */
  pValue?: MaybeNumber;
}

/** How one document writes numbers and headings. An undefined number is a dash, or in CSV empty. */
export interface Notation {
  options: DocumentOptions;
  /** Of F-beta. */
  beta: number;
  strings: Strings;
  headings: CustomHeadings;
  /** The averages that tables have shown so far. Notes name the methods of these alone. */
  shownAverages: Set<string>;
  translate(phrase: Phrase): string;
  /** The heading with its unit. A `name` of undefined stands for a rate. */
  appendUnit(heading: string, name?: MetricName): string;
  /** As it is, whatever `percent` says. */
  formatNumber(value: MaybeNumber): string;
  formatMetric(value: MaybeNumber, name?: MetricName): string;
  formatCount(value: MaybeNumber): string;
  formatCountChange(value: number): string;
  formatPValue(value: MaybeNumber): string;
  createMetricCell(estimate: Estimate, name: MetricName): Cell;
  createChangeCell(estimate: Estimate, name: MetricName): Cell;
}

const DEFAULT_DIGITS = 4;
const DEFAULT_PERCENT_DIGITS = 1;
const MIN_P_VALUE = 0.001;
/** Fewer than a double holds, so that multiplying by 100 adds no rounding error. */
const SIGNIFICANT_DIGITS = 15;

export function isDefined(value: MaybeNumber): value is number {
  return typeof value === 'number' && !Number.isNaN(value);
}

export function createNotation(options: DocumentOptions, beta = 1): Notation {
  const { format, digits, locale, percent } = options;
  const isCsv = format === 'csv';
  const headings = parseHeadings(options, beta);
  const isPercentage = (name: MetricName | undefined): boolean =>
    percent === true && !(name && getMetric(name).isUnbounded);
  const formatNumber = (value: MaybeNumber, defaultDigits = DEFAULT_DIGITS): string => {
    if (!isDefined(value)) return isCsv ? '' : '-';
    return isCsv && digits === undefined ? String(value) : formatFixed(value, digits ?? defaultDigits);
  };
  const formatMetric = (value: MaybeNumber, name?: MetricName): string =>
    isDefined(value) && isPercentage(name)
      ? formatNumber(Number((100 * value).toPrecision(SIGNIFICANT_DIGITS)), DEFAULT_PERCENT_DIGITS)
      : formatNumber(value);
  const formatCount = (value: MaybeNumber): string =>
    Number.isInteger(value) ? formatFixed(value as number, 0) : formatNumber(value);
  const getSign = (value: MaybeNumber): string => (isDefined(value) && value > 0 && !isCsv ? '+' : '');
  const createCell = ({ value, interval }: Estimate, formatValue: (value: MaybeNumber) => string): Cell => ({
    text: formatValue(value),
    interval: interval?.every(isDefined) ? [formatValue(interval[0]), formatValue(interval[1])] : undefined,
  });
  const strings = getStrings(locale);
  // Programs read CSV by its headings.
  if (isCsv) Object.assign(strings, { tp: 'tp', fp: 'fp', fn: 'fn', tn: 'tn' });
  return {
    options,
    beta,
    strings: { ...strings, ...headings.strings },
    headings,
    shownAverages: new Set(),
    translate: (phrase) => translate(phrase, locale),
    appendUnit: (heading, name) => (isPercentage(name) ? `${heading} (%)` : heading),
    formatNumber: (value) => formatNumber(value),
    formatMetric,
    formatCount,
    formatCountChange: (value) => getSign(value) + formatCount(value),
    formatPValue(value) {
      if (!isDefined(value)) return '';
      if (isCsv) return String(value);
      return value < MIN_P_VALUE ? `<${MIN_P_VALUE}` : formatFixed(value, 3);
    },
    createMetricCell: (estimate, name) => createCell(estimate, (value) => formatMetric(value, name)),
    createChangeCell(estimate, name) {
      const cell = createCell(estimate, (value) => getSign(value) + formatMetric(value, name));
      if (!Number(cell.text)) return cell;
      const isWorse = Number(cell.text) > 0 === Boolean(getMetric(name).lowerIsBetter);
      return { ...cell, tone: isWorse ? 'worse' : 'better' };
    },
  };
}
