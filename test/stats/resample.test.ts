import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { getBinomialMass } from '../../src/stats/distributions.js';
import { Resampler } from '../../src/stats/resample.js';

const sumValues = (values) => values.reduce((sum, value) => sum + value, 0);

describe('the resampler', () => {
  test.each([0.5, 1, 3, 4000])('draws gamma variates of shape %f', (shape) => {
    const resampler = new Resampler(1);
    const draws = Array.from({ length: 40_000 }, () => resampler.drawGamma(shape));
    const average = (getValue) => sumValues(draws.map(getValue)) / draws.length;
    expect(Math.abs(average((draw) => draw) - shape)).toBeLessThan(4 * Math.sqrt(shape / draws.length));
    expect(average((draw) => (draw - shape) ** 2) / shape).toBeCloseTo(1, 1);
  });

  test.each([
    [5, 0.3],
    [5, 0.5],
    [70, 0.5],
    [90, 0.97],
    [2000, 0.2],
    [1e9, 0.4],
  ])('draws binomial variates of %i trials at %f', (trials, probability) => {
    const resampler = new Resampler(1);
    const [mean, variance, drawCount] = [trials * probability, trials * probability * (1 - probability), 40_000];
    const draws = Array.from({ length: drawCount }, () => resampler.drawBinomial(trials, probability));
    const average = (getValue) => draws.reduce((sum, draw) => sum + getValue(draw), 0) / drawCount;
    expect(Math.abs(average((draw) => draw) - mean)).toBeLessThan(4 * Math.sqrt(variance / drawCount));
    expect(average((draw) => (draw - mean) ** 2) / variance).toBeCloseTo(1, 1);
    expect(average((draw) => Number(draw === Math.round(mean)))).toBeCloseTo(
      getBinomialMass(Math.round(mean), trials, probability),
      2,
    );
  });

  test.each([
    [5, 20, 8],
    [30, 100, 90],
    [400, 1000, 300],
    [1e6, 3e6, 1e6],
  ])('draws hypergeometric variates of %i marked among %i in %i draws', (marked, total, draws) => {
    const resampler = new Resampler(1);
    const mean = (draws * marked) / total;
    const variance = (mean * (1 - marked / total) * (total - draws)) / (total - 1);
    const values = Array.from({ length: 40_000 }, () => resampler.drawHypergeometric(marked, total, draws));
    expect(Math.abs(sumValues(values) / values.length - mean)).toBeLessThan(4 * Math.sqrt(variance / values.length));
    expect(sumValues(values.map((value) => (value - mean) ** 2)) / values.length / variance).toBeCloseTo(1, 1);
  });

  test('keeps the total, and leaves empty units empty', () => {
    const property = fc.property(
      fc.array(fc.oneof(fc.constant(1), fc.nat(3), fc.nat(1e6)), { minLength: 1 }),
      fc.nat(),
      (counts, seed) => {
        const drawn = [...new Resampler(seed).createMultinomialSampler(Float64Array.from(counts))()];
        expect(sumValues(drawn)).toBe(sumValues(counts));
        expect(
          drawn.every((count, unit) => Number.isInteger(count) && count >= 0 && (counts[unit] > 0 || count === 0)),
        ).toBe(true);
      },
    );
    return fc.assert(property);
  });
});
