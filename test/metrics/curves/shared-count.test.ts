import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { runSteps, runStepsAsync } from '../../../src/core/steps';
import type * as Library from '../../../src/index';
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

test('a report of 8 million scores from a tensor has the micro average of the synchronous call', async () => {
  const { evaluateRuns, rocCurve } = createRequire(import.meta.url)('../../../dist/index.js') as typeof Library;
  const [rowCount, classCount] = [80_000, 100];
  const yTrue = Int32Array.from({ length: rowCount }, (_, row) => row % classCount);
  const data = new Float32Array(rowCount * classCount);
  for (let i = 0; i < data.length; i++) data[i] = (Math.imul(i, 0x9e3779b1) >>> 20) - 100;
  for (const [row, label] of yTrue.entries()) data[row * classCount + label] += 1000;
  const yScore = { data, dims: [rowCount, classCount] };
  const result = await evaluateRuns({ true: yTrue, score: yScore });
  expect(result.micro?.auc).toBeCloseTo(rocCurve({ yTrue, yScore }).micro.auc, 12);
});
