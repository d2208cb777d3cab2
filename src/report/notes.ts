import { formatInteger } from '../core/format-value.js';
import type { Comparison } from '../metrics/comparison/compare.js';
import { RESAMPLE_COUNT } from '../metrics/estimators/bootstrap.js';
import type { MultilabelReport } from '../metrics/report/report-types.js';
import type { ReportDocument, TextTable } from './document.js';
import type { Notation } from './notation.js';
import type { TextOptions } from './text-options.js';

export function formatLevel(confidence: number): string {
  return `${Number((100 * confidence).toPrecision(10))}%`;
}

/** The threshold, the omitted rows, and why an overall metric is undefined. */
export function listRunNotes({ threshold, omitted, undefinedReasons = {} }: MultilabelReport, name?: string): string[] {
  const notes = [
    threshold !== undefined && `threshold: ${threshold}`,
    omitted && `rows left out: ${omitted.ignored} ignored, ${omitted.missing} with an empty label`,
    ...Object.entries(undefinedReasons)
      .filter(([metric]) => !/[:.]|Kappa|Interval/.test(metric))
      .map(([metric, reason]) => `${metric} is undefined: ${reason}`),
  ];
  const prefix = name === undefined ? '' : `${name}, `;
  return notes.flatMap((note) => (note ? prefix + note : []));
}

export function listIntervalNotes({ confidence, seed, intervalMethods = {} }: MultilabelReport): string[] {
  if (confidence === undefined) return [];
  const deLong = intervalMethods.auc === 'delong' ? 'DeLong for AUC, ' : '';
  return [
    `${formatLevel(confidence)} intervals: Wilson for proportions, ${deLong}otherwise percentile bootstrap (${formatInteger(RESAMPLE_COUNT)} resamples, seed ${seed})`,
  ];
}

export function listTestNotes({ confidence, tests }: Comparison): string[] {
  if (confidence === undefined || !tests) return [];
  const { pairedBy, mcnemar, delong } = tests;
  const formatPValue = (pValue: number): string =>
    Number.isFinite(pValue) ? `p = ${Number(pValue.toPrecision(4))}` : 'undefined';
  return [
    pairedBy ? `the runs are paired by ${pairedBy}` : 'the runs are treated as independent',
    `${formatLevel(confidence)} intervals of changes: ${delong ? 'DeLong for AUC, otherwise ' : ''}percentile bootstrap (${formatInteger(RESAMPLE_COUNT)} resamples)`,
    ...(mcnemar
      ? [
          `McNemar's exact test of accuracy: ${formatPValue(mcnemar.pValue)} (${mcnemar.broken} broken, ${mcnemar.fixed} fixed)`,
        ]
      : []),
    ...(delong ? [`DeLong's test of AUC: ${formatPValue(delong.pValue)}`] : []),
  ];
}

/** Adds the verdict. Warnings are printed with a verdict, and in the formats that are read on their own. */
export function createDocument(
  content: Pick<ReportDocument, 'title' | 'tables' | 'notes'>,
  { gates: results = [], warnings = [], format }: TextOptions,
  notation: Notation,
): ReportDocument {
  if (results.length === 0) return { ...content, warnings: format === 'html' || format === 'junit' ? warnings : [] };
  const { strings, translate, formatMetric } = notation;
  const gates = results.toSorted((a, b) => Number(a.passed) - Number(b.passed));
  const failureCount = gates.filter(({ passed }) => !passed).length;
  const headline = translate(
    failureCount > 0
      ? [`FAILED: ${failureCount} of ${gates.length} gates`, `未通过：${gates.length} 项门槛中的 ${failureCount} 项`]
      : [`PASSED: ${gates.length} of ${gates.length} gates`, `通过：全部 ${gates.length} 项门槛`],
  );
  const rows = gates.map(({ gate, passed, message, value, limit }) => [
    gate,
    passed ? strings.passed : strings.failed,
    message,
    formatMetric(value),
    String(limit),
  ]);
  const table: TextTable = {
    header: [strings.gate, strings.result, strings.detail, strings.value, strings.limit],
    textColumns: 3,
    sections: [{ kind: 'gate', rows }],
  };
  return { ...content, warnings, verdict: { passed: failureCount === 0, headline, gates, table } };
}
