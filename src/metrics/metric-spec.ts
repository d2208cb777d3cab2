import { createOptionError } from '../core/diagnostics.js';
import { quoteValue } from '../core/format-value.js';
import type { Phrase } from '../core/locale.js';
import { type MessageText, msg } from '../core/message.js';
import { normalizeName, throwUnknownValue } from '../core/options.js';
import type { Label } from '../labels/label.js';
import {
  AVERAGES,
  type Average,
  type ClassMetricAlias,
  type ClassMetricName,
  getMetric,
  METRIC_NAMES,
  type MetricName,
  type OverallMetricName,
  parseTopK,
} from './registry.js';
import type { MultilabelReport } from './report/report-types.js';

type ClassMetricSpec = ClassMetricName | ClassMetricAlias | `f${number}`;

/** `accuracy`, `macro.f1`, `recall:cat`, or `recall` for every class. */
export type MetricSpec =
  OverallMetricName | ClassMetricSpec | `${Average}.${ClassMetricSpec}` | `${ClassMetricSpec}:${string}`;

export interface ParsedMetric {
  name: MetricName;
  /** That of the alias, if one was used. */
  heading: Phrase;
  average?: Average;
  className?: string;
}

function findMetric(text: string, beta: number): ParsedMetric | undefined {
  const k = parseTopK(text);
  if (k !== undefined) return { name: `top${k}Accuracy`, heading: getMetric(`top${k}Accuracy`).heading };
  const statedBeta = normalizeName(text) === 'fbeta' ? beta : Number(/^f(\d+(?:\.\d+)?)$/i.exec(text)?.[1]);
  if (statedBeta === beta && text.toLowerCase() !== 'f1') return { name: 'fBeta', heading: [`F${beta}`, `F${beta}`] };
  if (statedBeta >= 0 && statedBeta !== 1)
    throw createOptionError(msg`the metric ${quoteValue(text)} needs {beta} set to ${statedBeta}`);
  for (const name of METRIC_NAMES) {
    const { heading, aliases = {} } = getMetric(name);
    if (normalizeName(name) === normalizeName(text)) return { name, heading };
    if (Object.hasOwn(aliases, text.toLowerCase())) return { name, heading: aliases[text.toLowerCase()] };
  }
  return undefined;
}

export function parseMetricSpec(spec: string, beta: number): ParsedMetric {
  const colon = spec.indexOf(':');
  const text = (colon < 0 ? spec : spec.slice(0, colon)).trim();
  const average = AVERAGES.find((name) => text.toLowerCase().startsWith(name));
  const metric = findMetric(average ? text.slice(average.length).replace(/^[-_. ]/, '') : text, beta);
  const qualifierCount = Number(average !== undefined) + Number(colon >= 0);
  if (!metric || qualifierCount > (getMetric(metric.name).scope === 'overall' ? 0 : 1)) {
    const classNames = METRIC_NAMES.filter((name) => getMetric(name).scope !== 'overall');
    throwUnknownValue('metric', text, colon < 0 ? [...METRIC_NAMES, 'top5Accuracy', 'macro.f1'] : classNames);
  }
  return { ...metric, average, className: colon < 0 ? undefined : spec.slice(colon + 1).trim() };
}

/** The indices of the classes with this label, or else with this display name. */
export function findClassIndices(className: string, labels: readonly Label[], names: readonly string[]): number[] {
  const findMatches = (texts: readonly unknown[]): number[] =>
    texts.flatMap((text, i) => (String(text).normalize() === className.normalize() ? [i] : []));
  return (
    [findMatches(labels), findMatches(names)].find(({ length }) => length > 0) ??
    throwUnknownValue('class', className, names)
  );
}

/** What the report's run lacks for a metric. */
function describeMissingInput(name: MetricName, report: Partial<MultilabelReport> | undefined): MessageText {
  const { needsScores, needsTrueNegatives } = getMetric(name);
  const firstClass = report?.classes?.[0];
  if (report?.map !== undefined && name === 'averagePrecision') return 'name a class, or use map';
  if (needsScores) return msg`the metric needs {score} columns of that kind`;
  if (name.startsWith('map')) return msg`the metric needs the boxes of {task} detection`;
  if (firstClass && !('tp' in firstClass)) return msg`the metric needs predicted labels, so set {threshold} or {pred}`;
  if (firstClass && !('tn' in firstClass) && needsTrueNegatives) return 'boxes and spans have no true negatives';
  if (name.endsWith('Kappa') && (!report || 'kappa' in report))
    return msg`a weighted kappa of text labels needs their order, so list them in {labels}`;
  return 'the metric does not apply to this kind of data';
}

export function throwMissingMetric(subject: string, name: MetricName, report?: Partial<MultilabelReport>): never {
  throw createOptionError(msg`${subject} is not in the report; ${describeMissingInput(name, report)}`);
}
