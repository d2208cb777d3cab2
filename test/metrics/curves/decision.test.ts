import { computeDecisionCurve } from 'confmat';
import { expect, test } from 'vitest';
import { expectClose, expectError } from '../../support/expect';
import { readFixture } from '../../support/files';

test.each(readFixture('decision'))('net benefit matches NumPy in case %#', ({ netBenefit, treatAll, ...samples }) => {
  const curve = computeDecisionCurve(samples);
  expectClose(curve.netBenefit, netBenefit);
  expectClose(curve.treatAll, treatAll);
});

test('two columns of probabilities give the curve of the positive class', () => {
  const yTrue = [0, 1, 1];
  const rows = [
    [0.75, 0.25],
    [0.5, 0.5],
    [0.125, 0.875],
  ];
  expect(computeDecisionCurve({ yTrue, yScore: rows })).toEqual(
    computeDecisionCurve({ yTrue, yScore: [0.25, 0.5, 0.875] }),
  );
});

test('logits and scores of three classes are rejected', async () => {
  await expectError(() => computeDecisionCurve({ yTrue: [0, 1], yScore: [-2, 3] }), /probabilities/);
  await expectError(
    () => computeDecisionCurve({ yTrue: [0, 1, 2], yScore: Array(3).fill([0.2, 0.3, 0.5]) }),
    /one class/,
  );
});
