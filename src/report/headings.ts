import { createOptionError } from '../core/diagnostics.js';
import { quoteValue } from '../core/format-value.js';
import { msg } from '../core/message.js';
import { type ParsedMetric, parseMetricSpec } from '../metrics/metric-spec.js';
import type { MetricName } from '../metrics/registry.js';
import type { Strings } from './phrases.js';
import type { TextOptions } from './text-options.js';

const COLUMN_KEYS = 'class group model metric value support tp fp fn tn base new change'.split(' ');

export type MetricKey = Pick<ParsedMetric, 'name' | 'average' | 'className'>;

/** The `headings` option. */
export interface CustomHeadings {
  /** Replacements for the headings that name no metric. */
  strings: Partial<Strings>;
  find(metric: MetricKey): string | undefined;
  /** Throws for a heading of a metric that `find` was never asked for. */
  checkAllUsed(): void;
  /** The metrics that `find` was asked for, which are those that the tables show. */
  shownNames: ReadonlySet<MetricName>;
}

function listHeadingEntries({ headings = {}, metrics }: TextOptions): [string, string][] {
  if (!Array.isArray(headings)) return Object.entries(headings);
  if (headings.length !== metrics?.length) {
    throw createOptionError(
      msg`{headings} is a list of ${headings.length}, but {metrics} has ${metrics?.length ?? 0}; give one heading per metric, or METRIC=HEADING pairs`,
    );
  }
  return metrics.map((spec, i) => [spec, headings[i]]);
}

export function parseHeadings(options: TextOptions, beta: number): CustomHeadings {
  const entries = listHeadingEntries(options);
  const columnEntries = entries.filter(([key]) => COLUMN_KEYS.includes(key));
  const metrics = entries
    .filter(([key]) => !COLUMN_KEYS.includes(key))
    .map(([key, text]) => ({ ...parseMetricSpec(key, beta), key, text }));
  const shownNames = new Set<MetricName>();
  return {
    shownNames,
    strings: Object.fromEntries(columnEntries.map(([key, text]) => [key === 'new' ? 'next' : key, text])),
    find({ name, average, className }) {
      shownNames.add(name);
      return metrics.find((other) => other.name === name && other.average === average && other.className === className)
        ?.text;
    },
    checkAllUsed() {
      const unused = metrics.find(({ name }) => !shownNames.has(name));
      if (!unused) return;
      throw createOptionError(
        msg`{headings} names ${quoteValue(unused.key)}, which no table shows; add it to {metrics}`,
      );
    },
  };
}
