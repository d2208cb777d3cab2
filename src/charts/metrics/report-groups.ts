import type { Label } from '../../labels/label.js';
import type { Comparison, GroupedComparison } from '../../metrics/comparison/compare.js';
import type { GroupedReport, MultilabelReport, ScoreReport } from '../../metrics/report/report-types.js';
import type { ComparisonResult, EvaluationResult } from '../../metrics/results.js';
import { type Group, listInputGroups } from '../chart-input.js';

/** What a report or comparison call gives, or that parsed from JSON. A comparison stands for its new run. */
export type ReportSource =
  | MultilabelReport
  | ScoreReport
  | GroupedReport<MultilabelReport | ScoreReport>
  | EvaluationResult
  | Comparison
  | GroupedComparison
  | ComparisonResult;

/** The fields that a chart reads, in any version's report. Metrics are looked up by name. */
export interface Report {
  classes: { label: Label; support: number }[];
  total: number;
  beta?: number;
  positive?: Label;
  confidence?: number;
}

interface GroupedSource {
  groups: { name: string; model?: string; slice?: string; report?: unknown; comparison?: unknown }[];
  overall?: unknown;
  models?: { name: string; overall?: unknown }[];
}

export interface ReportGroups {
  groups: Group<Report>[];
  /** With slices: all rows of each model. */
  overall: Group<Report>[];
}

function toReport(value: unknown): Report | undefined {
  const { classes, macro, next } = (value ?? {}) as Record<string, unknown>;
  if (next) return toReport(next);
  const hasClasses = Array.isArray(classes) && classes.every((row) => row?.label !== undefined);
  return hasClasses && typeof macro === 'object' ? (value as Report) : undefined;
}

export function isReportSource(value: unknown): value is ReportSource {
  const groups = (value as GroupedSource | undefined)?.groups;
  if (!Array.isArray(groups)) return toReport(value) !== undefined;
  return groups.length > 0 && groups.every((group) => toReport(group?.report ?? group?.comparison));
}

/** Reports of version 0.2 give each group only a name, which is `model/slice` where there are several models. */
function flattenSource(source: ReportSource): ReportGroups {
  const { groups, overall, models = overall ? [{ name: '', overall }] : [] } = source as GroupedSource;
  if (!groups) return { groups: [{ name: '', model: '', value: toReport(source) as Report }], overall: [] };
  return {
    groups: groups.map(({ name, report, comparison }) => {
      const value = toReport(report ?? comparison) as Report;
      if (models.length === 0) return { name, model: name, value };
      if (overall) return { name, model: '', slice: name, value };
      const model = models.findLast((candidate) => name.startsWith(`${candidate.name}/`))?.name ?? '';
      return { name, model, slice: model ? name.slice(model.length + 1) : name, value };
    }),
    overall: models.flatMap(({ name, overall: report }) => {
      const value = toReport(report);
      return value ? [{ name, model: name, value }] : [];
    }),
  };
}

/**
 * The reports in one source, or in several by name. Undefined if `input` is neither.
 * @param isSequence Whether named sources are the steps of a sequence, such as commits, whose own groups are the series.
 */
export function listReportGroups(input: unknown, isSequence: boolean): ReportGroups | undefined {
  const sources = listInputGroups(input, isReportSource);
  if (!sources) return undefined;
  const parts = sources.map(({ value, ...outer }): ReportGroups => {
    const { groups, overall } = flattenSource(value);
    if (!outer.name) return { groups, overall };
    const joinNames = (inner: string): string => [outer.name, inner].filter(Boolean).join('/');
    const nest = (group: Group<Report>): Group<Report> => {
      if (!group.name && groups.length === 1 && overall.length === 0) return { ...outer, value: group.value };
      const name = joinNames(group.name);
      if (isSequence) return { ...group, name, model: group.name, slice: outer.name };
      return { ...group, name, model: joinNames(group.model) };
    };
    return { groups: groups.map(nest), overall: isSequence ? [] : overall.map(nest) };
  });
  return { groups: parts.flatMap(({ groups }) => groups), overall: parts.flatMap(({ overall }) => overall) };
}
