import { createOptionError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { omitOptions } from '../../core/options.js';
import type { AnyRun } from '../../metrics/run.js';
import { getRunScores, getRunSetLabels } from '../../metrics/run-access.js';
import { listModelEntries } from '../../metrics/run-set.js';
import type { ChartFileOptions, ChartReader } from '../chart-files.js';
import type { AnyChart } from '../chart-registry.js';
import { createClassNames, resolveClassOptions } from '../class-names.js';
import { INPUT_OPTIONS } from '../input-options.js';
import { type RunRequest, readRunSet } from '../read-inputs.js';

function getNeeds({ input }: AnyChart): 'matrix' | 'scores' | 'confidences' {
  return input.kind === 'runs' ? input.needs : 'matrix';
}

function createRequest(chart: AnyChart, options: ChartFileOptions): RunRequest {
  const needs = getNeeds(chart);
  if (needs === 'matrix') return { matrix: true };
  return {
    // The reader applies a criterion, since that may select on validation data.
    matrix: needs === 'scores' && typeof options.threshold === 'string',
    scores: 'required',
    predScore: needs === 'confidences',
    samples: 'subject' in options && options.subject !== undefined,
  };
}

function hasClassCurves(run: AnyRun): boolean {
  return getRunScores(run)?.yScore instanceof Map || 'taskMetrics' in run;
}

export const RUN_READER: ChartReader = {
  getOptions(chart) {
    if (getNeeds(chart) !== 'scores') return INPUT_OPTIONS;
    return omitOptions(
      INPUT_OPTIONS,
      'threshold' in chart.options ? ['rowAxis'] : ['rowAxis', 'threshold', 'thresholdFrom'],
    );
  },
  async read(chart, files, options) {
    const needs = getNeeds(chart);
    const isMarkOnly = needs === 'scores' && typeof options.threshold === 'number';
    const runs = await readRunSet(
      files,
      isMarkOnly ? { ...options, threshold: undefined } : options,
      createRequest(chart, options),
    );
    const models = listModelEntries(runs);
    if (chart.input.kind === 'pair') {
      if (runs.entries.length !== 2)
        throw createOptionError(msg`a comparison panel needs 2 runs without {by}, not ${runs.entries.length}`);
      return {
        data: models.map(({ run }) => run),
        resolved: { names: resolveClassOptions(runs, options).names, runNames: models.map(({ model }) => model) },
      };
    }
    const data = runs.entries.length === 1 && options.runNames ? new Map([[models[0].model, models[0].run]]) : runs;
    if (needs === 'matrix') return { data, resolved: resolveClassOptions(runs, options) };
    if (needs === 'confidences' || !hasClassCurves(models[0].run))
      return { data, resolved: { labels: undefined, names: undefined } };
    const scores = getRunScores(models[0].run)?.yScore;
    const scoredClasses = scores instanceof Map ? [...scores.keys()] : getRunSetLabels(runs);
    const { getNames, resolveNames } = createClassNames(options);
    const labels = options.labels && resolveNames(Array.from(options.labels), scoredClasses);
    return { data, resolved: { labels, names: getNames(labels ?? scoredClasses) } };
  },
};
