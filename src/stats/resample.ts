import { getNormalQuantile } from '../core/normal.js';
import { getBinomialMass, getLogChoices } from './distributions.js';
import { sumValues } from './sum.js';

/** From this variance on, a binomial variate is drawn from its normal approximation. */
const NORMAL_VARIANCE = 2500;
/** Up to this count, drawing a unit's samples one by one is faster than a binomial variate. */
const MAX_SMALL_COUNT = 30;
/** Up to this many trials, a variate is drawn one trial at a time. */
const MAX_DIRECT_TRIALS = 8;
/** Up to this many fair trials, each is one random bit. */
const MAX_COIN_TRIALS = 512;
const UINT32_RANGE = 2 ** 32;
const INCREMENT = 0x9e3779b9 | 0;

/** Seeded resamples and permutations. The generator is SplitMix32, which inlines into the loop over rows. */
export class Resampler {
  private readonly state = new Int32Array(1);

  constructor(seed: number) {
    this.state[0] = seed;
    this.state[0] = this.drawUniform() * UINT32_RANGE;
  }

  /** Strictly between 0 and 1. */
  drawUniform(): number {
    this.state[0] += INCREMENT;
    return (mixBits(this.state[0]) + 0.5) / UINT32_RANGE;
  }

  /** A gamma variate of scale 1, by Marsaglia and Tsang's method. Shape 0 gives 0. */
  drawGamma(shape: number): number {
    if (shape === 0) return 0;
    if (shape === 1) return -Math.log(this.drawUniform());
    if (shape < 1) return this.drawGamma(shape + 1) * this.drawUniform() ** (1 / shape);
    const offset = shape - 1 / 3;
    while (true) {
      const normal = Math.sqrt(-2 * Math.log(this.drawUniform())) * Math.cos(2 * Math.PI * this.drawUniform());
      const cube = (1 + normal / Math.sqrt(9 * offset)) ** 3;
      if (cube > 0 && Math.log(this.drawUniform()) < normal ** 2 / 2 + offset * (1 - cube + Math.log(cube)))
        return offset * cube;
    }
  }

  private countHeads(trials: number): number {
    let heads = 0;
    for (let remaining = trials | 0; remaining > 0; remaining -= 32) {
      this.state[0] += INCREMENT;
      heads += countBits(mixBits(this.state[0]) >>> Math.max(0, 32 - remaining));
    }
    return heads;
  }

  /** By inversion, outward from the mode. */
  drawBinomial(trials: number, probability: number): number {
    if (trials === 0 || probability <= 0) return 0;
    if (probability >= 1) return trials;
    if (probability === 0.5 && trials <= MAX_COIN_TRIALS) return this.countHeads(trials);
    if (trials <= MAX_DIRECT_TRIALS) {
      let successes = 0;
      for (let trial = 0; trial < trials; trial++) successes += +(this.drawUniform() < probability);
      return successes;
    }
    const mean = trials * probability;
    const variance = mean * (1 - probability);
    let remaining = this.drawUniform();
    if (variance > NORMAL_VARIANCE) return Math.round(mean + Math.sqrt(variance) * getNormalQuantile(remaining));
    const mode = Math.floor(mean + probability);
    const odds = probability / (1 - probability);
    let massBelow = getBinomialMass(mode, trials, probability);
    let massAbove = massBelow;
    remaining -= massBelow;
    for (let below = mode, above = mode; remaining > 0 && massBelow + massAbove > 1e-20;) {
      massAbove *= (odds * (trials - above)) / ++above;
      remaining -= massAbove;
      if (remaining <= 0) return above;
      massBelow *= below / (odds * (trials - --below));
      remaining -= massBelow;
      if (remaining <= 0) return below;
    }
    return mode;
  }

  /** How many of `marked` units are among `draws` that are taken from `total` without replacement. */
  drawHypergeometric(marked: number, total: number, draws: number): number {
    if (marked <= MAX_DIRECT_TRIALS) {
      let successes = 0;
      for (let unit = 0; unit < marked; unit++) successes += +(this.drawUniform() * (total - unit) < draws - successes);
      return successes;
    }
    const unmarked = total - marked;
    const mean = (draws * marked) / total;
    const variance = (mean * unmarked * (total - draws)) / total / (total - 1);
    if (variance === 0) return Math.round(mean);
    let remaining = this.drawUniform();
    if (variance > NORMAL_VARIANCE) return Math.round(mean + Math.sqrt(variance) * getNormalQuantile(remaining));
    const mode = Math.floor(((draws + 1) * (marked + 1)) / (total + 2));
    let massBelow = Math.exp(
      getLogChoices(marked, mode) + getLogChoices(unmarked, draws - mode) - getLogChoices(total, draws),
    );
    let massAbove = massBelow;
    remaining -= massBelow;
    for (let below = mode, above = mode; remaining > 0 && massBelow + massAbove > 1e-20;) {
      massAbove *= ((marked - above) * (draws - above)) / ((above + 1) * (unmarked - draws + above + 1));
      above++;
      remaining -= massAbove;
      if (remaining <= 0) return above;
      massBelow *= (below * (unmarked - draws + below)) / ((marked - below + 1) * (draws - below + 1));
      below--;
      remaining -= massBelow;
      if (remaining <= 0) return below;
    }
    return mode;
  }

  /** A function that redraws as many samples as `counts` holds, and gives the new count of each unit in one reused array. */
  createMultinomialSampler(counts: Float64Array): () => Float64Array {
    const output = new Float64Array(counts.length);
    const total = sumValues(counts);
    const largeUnits: number[] = [];
    const smallUnits: number[] = [];
    for (const [unit, count] of counts.entries()) {
      if (count > MAX_SMALL_COUNT) largeUnits.push(unit);
      else for (let sample = 0; sample < count; sample++) smallUnits.push(unit);
    }
    const unitBySample = Uint32Array.from(smallUnits);
    return () => {
      output.fill(0);
      let trials = total;
      let weight = total;
      for (const unit of largeUnits) {
        output[unit] = this.drawBinomial(trials, counts[unit] / weight);
        trials -= output[unit];
        weight -= counts[unit];
      }
      this.state[0] = drawSamples(this.state[0], trials, unitBySample, output);
      return output;
    };
  }
}

/** Counts `drawCount` uniform draws from `unitBySample` into `output`, and returns the generator's new state. */
function drawSamples(seed: number, drawCount: number, unitBySample: Uint32Array, output: Float64Array): number {
  const scale = unitBySample.length / UINT32_RANGE;
  let state = seed | 0;
  for (let draw = 0; draw < drawCount; draw++) {
    state = (state + INCREMENT) | 0;
    output[unitBySample[(mixBits(state) * scale) | 0]]++;
  }
  return state;
}

function countBits(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function mixBits(state: number): number {
  const first = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
  const second = Math.imul(first ^ (first >>> 15), 0x735a2d97);
  return (second ^ (second >>> 15)) >>> 0;
}
