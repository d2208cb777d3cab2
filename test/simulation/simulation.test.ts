import { expect, test } from 'vitest';
import { COVERAGE_SETTINGS, measureCoverage, measureGateRates } from './settings.mjs';

// The short form of `npm run simulate`. Each bound is its target, moved by two standard errors of this many trials.
const TRIAL_COUNT = 100;
const getMargin = (rate) => 2 * Math.sqrt((rate * (1 - rate)) / TRIAL_COUNT);

test.each(COVERAGE_SETTINGS)('95% intervals cover the true values: $name', async (setting) => {
  const rates = Object.entries(await measureCoverage(setting, TRIAL_COUNT));
  expect(rates).not.toEqual([]);
  for (const [metric, rate] of rates) expect(rate, metric).toBeGreaterThanOrEqual(0.9 - getMargin(0.9));
});

test.each([
  ['paired', false],
  ['independent', true],
])('a gate on %s runs has at most 7%% false alarms and at least 90%% detections', (_, unpaired) => {
  const { falseAlarms, detections } = measureGateRates(unpaired, TRIAL_COUNT);
  expect(falseAlarms).toBeLessThanOrEqual(0.07);
  expect(detections).toBeGreaterThanOrEqual(0.9);
});
