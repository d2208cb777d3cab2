import { expect, test } from 'vitest';
import { runSteps, runStepsAsync } from '../../src/core/steps.js';

function* sumTo(total) {
  let sum = 0;
  for (let completed = 0; completed < total; completed++) {
    sum += completed;
    yield { completed, total, name: 'sum' };
  }
  return sum;
}

test('steps give one result to sync and async callers', async () => {
  expect([runSteps(sumTo(5)), await runStepsAsync(sumTo(5), {})]).toEqual([10, 10]);
});

test('endless steps report progress, and are aborted by a timer', async () => {
  const controller = new AbortController();
  const activities = [];
  const onProgress = (_completed, _total, activity) => {
    activities.push(activity);
    setTimeout(() => controller.abort(new Error('cancelled')));
  };
  await expect(runStepsAsync(sumTo(Infinity), { onProgress, signal: controller.signal })).rejects.toThrow('cancelled');
  expect(activities[0]).toEqual({ kind: 'compute', name: 'sum' });
});
