import { expect, test } from 'vitest';
import { runSteps, runStepsAsync } from '../../../src/core/steps';
import type { BinaryProblem } from '../../../src/metrics/curves/binary-problem';
import { type CountJob, countClaimedProblems, startPooledCount } from '../../../src/metrics/curves/shared-count';

const CLASS_COUNT = 5;
const ROW_COUNT = 200;

function createProblem(label: number): BinaryProblem {
  const scores = new Float32Array(new SharedArrayBuffer(4 * ROW_COUNT));
  for (let row = 0; row < ROW_COUNT; row++) scores[row] = Math.round(20 * Math.sin(row * (label + 1)));
  const positiveRows = Uint32Array.from({ length: ROW_COUNT / CLASS_COUNT }, (_, i) => i * CLASS_COUNT + label);
  return { label, sides: [`not ${label}`, String(label)], positiveRows, scores };
}

const problems = Array.from({ length: CLASS_COUNT }, (_, label) => createProblem(label));
const expected = runSteps(startPooledCount(problems));

/** Starts the count of a worker, which claims `claimCount` problems before the main thread claims any. */
function claimProblems(job: CountJob, claimCount: number): ReturnType<typeof countClaimedProblems> {
  const steps = countClaimedProblems(job);
  for (let i = 0; i < claimCount; i++) steps.next();
  return steps;
}

test.each([0, 2, CLASS_COUNT])('the pooled count is the same if a worker claims %i problems', async (claimCount) => {
  const count = startPooledCount(problems, {
    startCountWorker(job) {
      const steps = claimProblems(job, claimCount);
      return { result: Promise.resolve().then(() => runSteps(steps)), terminate() {} };
    },
  });
  expect(await runStepsAsync(count, {})).toEqual(expected);
});

test('the main thread counts again if the worker fails after it claimed problems', async () => {
  const count = startPooledCount(problems, {
    startCountWorker(job) {
      claimProblems(job, 2);
      return { result: Promise.resolve(undefined), terminate() {} };
    },
  });
  expect(await runStepsAsync(count, {})).toEqual(expected);
});
