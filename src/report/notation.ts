import { type Phrase, translate, translateAll } from '../core/locale.js';
import { formatFixed } from '../core/number-format.js';
import type { Interval } from '../stats/intervals.js';
import type { TextOptions } from './text-options.js';

const PHRASES = {
  class: ['class', '类别'],
  group: ['group', '分组'],
  metric: ['score', '指标'],
  value: ['value', '值'],
  support: ['support', '样本数'],
  macro: ['macro', '宏平均'],
  micro: ['micro', '微平均'],
  weighted: ['weighted', '加权平均'],
  samples: ['samples', '样本平均'],
  averageSuffix: [' avg', ''],
  overall: ['overall', '总体'],
  mean: ['mean ± sd', '均值 ± 标准差'],
  true: ['true', '真实类别'],
  mistakenFor: ['mistaken for', '误判为'],
  count: ['count', '数量'],
  rate: ['rate', '比例'],
  corner: ['true / predicted', '真实 / 预测'],
  base: ['base', '基准'],
  next: ['new', '新'],
  change: ['change', '变化'],
  missing: ['missing', '缺失'],
  gate: ['gate', '门槛'],
  result: ['result', '结果'],
  limit: ['limit', '限值'],
  detail: ['detail', '说明'],
  passed: ['passed', '通过'],
  failed: ['failed', '未通过'],
  report: ['Evaluation report', '评估报告'],
  comparison: ['Comparison of two runs', '两次运行的比较'],
} satisfies Record<string, Phrase>;

type FormatNumber = (value: number | undefined) => string;

/** How one document writes numbers and headings. An undefined number is a dash, or in CSV empty. */
export interface Notation {
  strings: Record<keyof typeof PHRASES, string>;
  translate(phrase: Phrase): string;
  formatMetric: FormatNumber;
  formatChange: FormatNumber;
  formatCount: FormatNumber;
  /** With intervals, CSV has three columns for a metric, and the other formats one. */
  listHeadings(heading: string): string[];
  listCells(text: string, interval: Interval | undefined, formatBound?: FormatNumber): string[];
}

const DEFAULT_DIGITS = 4;

export function createNotation({ format, digits, locale }: TextOptions, hasIntervals = false): Notation {
  const isCsv = format === 'csv';
  const allowUndefined =
    (formatValue: (value: number) => string): FormatNumber =>
    (value) =>
      typeof value !== 'number' || Number.isNaN(value) ? (isCsv ? '' : '-') : formatValue(value);
  const formatMetric = allowUndefined((value) =>
    isCsv && digits === undefined ? String(value) : formatFixed(value, digits ?? DEFAULT_DIGITS),
  );
  return {
    strings: translateAll(PHRASES, locale),
    translate: (phrase) => translate(phrase, locale),
    formatMetric,
    formatChange: allowUndefined((value) => (value > 0 && !isCsv ? '+' : '') + formatMetric(value)),
    formatCount: allowUndefined((value) => (Number.isInteger(value) ? formatFixed(value, 0) : formatMetric(value))),
    listHeadings: (heading) => (isCsv && hasIntervals ? [heading, `${heading} low`, `${heading} high`] : [heading]),
    listCells(text, interval, formatBound = formatMetric) {
      const bounds = [formatBound(interval?.[0]), formatBound(interval?.[1])];
      if (isCsv && hasIntervals) return [text, ...bounds];
      return [Number.isFinite(interval?.[0]) ? `${text} [${bounds.join(', ')}]` : text];
    },
  };
}
