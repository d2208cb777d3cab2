import { confusionMatrix, renderConfusionMatrix } from 'confmat';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { clusterClasses } from '../../src/charts/matrix/cluster-classes.js';
import { runSteps } from '../../src/core/steps.js';
import { expectError } from '../support/expect';
import { createRandom } from '../support/random';

/** Every cluster of average linkage, by the definition. */
function listClustersNaively(similarities, size) {
  const getLinkage = ([a, b]) =>
    a.flatMap((i) => b.map((j) => similarities[i * size + j])).reduce((sum, value) => sum + value) /
    (a.length * b.length);
  let active = Array.from({ length: size }, (_, i) => [i]);
  const clusters = [];
  while (active.length > 1) {
    const pairs = active.flatMap((a, i) => active.slice(0, i).map((b) => [a, b]));
    const closest = pairs.reduce((best, pair) => (getLinkage(pair) > getLinkage(best) ? pair : best));
    clusters.push(closest.flat());
    active = [...active.filter((cluster) => !closest.includes(cluster)), closest.flat()];
  }
  return clusters;
}

test('every cluster of average linkage is contiguous in the order', () =>
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 14 }), fc.integer({ min: 1, max: 1e6 }), (size, seed) => {
      const { normal } = createRandom(seed);
      const similarities = new Float32Array(size * size);
      for (let i = 0; i < size; i++)
        for (let j = 0; j < i; j++) similarities[i * size + j] = similarities[j * size + i] = Math.abs(normal());
      const order = runSteps(clusterClasses(similarities.slice(), size));
      expect(order.toSorted((a, b) => a - b)).toEqual([...Array(size).keys()]);
      for (const cluster of listClustersNaively(similarities, size)) {
        const positions = cluster.map((index) => order.indexOf(index));
        expect(Math.max(...positions) - Math.min(...positions) + 1).toBe(cluster.length);
      }
    }),
  ));

function createRingMatrix(size) {
  const yTrue = [...Array(size).keys()];
  return confusionMatrix({ yTrue, yPred: yTrue.map((label) => (label + 1) % size) });
}

test('clustering reports progress, and stops when it is aborted', async () => {
  const controller = new AbortController();
  const activities = [];
  const onProgress = (_completed, _total, { name }) => {
    activities.push(name);
    controller.abort(new Error('aborted by the test'));
  };
  await expect(
    renderConfusionMatrix(createRingMatrix(3000), { order: 'cluster', signal: controller.signal, onProgress }),
  ).rejects.toThrow('aborted by the test');
  expect(activities).toEqual(['clustering']);
});

test('more than 5,000 classes are not clustered', () =>
  expectError(
    () => renderConfusionMatrix(createRingMatrix(5001), { order: 'cluster' }),
    /at most 5,000/,
    'LIMIT_EXCEEDED',
  ));
