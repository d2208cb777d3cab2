// Populations with known metrics, and the rates at which intervals cover them and gates fail.
import { checkDrops, classificationReport, compareMatrices, confusionMatrixFromCounts, evaluateRuns } from 'confmat';
import { randomLcg, randomNormal } from 'd3-random';

const OPTIONS = { confidence: 0.95, onWarning() {} };
const createRange = (length) => Array.from({ length }, (_, index) => index);
const sumValues = (values) => values.reduce((sum, value) => sum + value, 0);

function createRandom(seed) {
  const uniform = randomLcg(seed);
  return { uniform, normal: randomNormal.source(uniform)() };
}

/** Φ, by Simpson's rule, independently of the code under test. */
function computeNormalCdf(z) {
  const stepCount = 200;
  const step = z / stepCount;
  const terms = createRange(stepCount + 1).map((i) => {
    const innerWeight = i % 2 === 1 ? 4 : 2;
    return (i === 0 || i === stepCount ? 1 : innerWeight) * Math.exp(-((i * step) ** 2) / 2);
  });
  return 0.5 + (sumValues(terms) * step) / 3 / Math.sqrt(2 * Math.PI);
}

function computeNormalQuantile(probability) {
  let z = 0;
  for (let step = 4; step > 1e-10; step /= 2) z += computeNormalCdf(z) < probability ? step : -step;
  return z;
}

/** The average precision where positives score `shift` above unit normal negatives. */
function computeBinormalAveragePrecision(shift, prevalence) {
  const step = 0.01;
  const terms = createRange(1000).map((i) => {
    const z = -5 + (i + 0.5) * step;
    const tp = prevalence * computeNormalCdf(-z);
    const fp = (1 - prevalence) * Math.max(0, computeNormalCdf(-z - shift));
    return ((tp / (tp + fp)) * Math.exp((-z * z) / 2) * step) / Math.sqrt(2 * Math.PI);
  });
  return sumValues(terms);
}

function drawIndex(probabilities, { uniform }) {
  let remainder = uniform();
  for (const [index, probability] of probabilities.entries()) {
    remainder -= probability;
    if (remainder <= 0) return index;
  }
  return probabilities.length - 1;
}

/** The class itself with probability `recall`, and else any other. */
function drawPrediction(label, recall, classCount, { uniform }) {
  return uniform() < recall ? label : (label + 1 + Math.floor(uniform() * (classCount - 1))) % classCount;
}

/** `macro.f1`, `kappa` or `f1:1`. */
function readInterval(report, name) {
  const [metric, label] = name.split(':');
  if (label !== undefined) return [report.classes[label][metric], report.classes[label][`${metric}Interval`]];
  const [average, averaged] = metric.split('.');
  const [values, key] = averaged ? [report[average], averaged] : [report, metric];
  return [values[key], values[`${key}Interval`]];
}

/** With `isStratified`, the class sizes are fixed. Otherwise they are drawn too. */
function defineMatrixSetting(name, { prevalences, recall, sampleCount, isStratified = false }, expected) {
  const classCount = prevalences.length;
  const metrics = Object.keys(expected).map((metric) => metric.split(':')[0]);
  const runTrial = (random, seed) => {
    const counts = prevalences.map(() => prevalences.map(() => 0));
    for (let sample = 0; sample < sampleCount; sample++) {
      const label = isStratified ? sample % classCount : drawIndex(prevalences, random);
      counts[label][drawPrediction(label, recall, classCount, random)]++;
    }
    return {
      report: classificationReport(confusionMatrixFromCounts({ counts }), { ...OPTIONS, metrics, seed }),
      expected,
    };
  };
  return { name, runTrial };
}

function defineScoreSetting(name, drawLabel, sampleCount, shift, expected) {
  const runTrial = (random) => {
    const yTrue = createRange(sampleCount).map((sample) => drawLabel(sample, random));
    const yScore = yTrue.map((label) => random.normal() + shift * label);
    return { report: classificationReport({ yTrue, yScore }, OPTIONS), expected };
  };
  return { name, runTrial };
}

/** Half of a score's variance is shared within its subject, whose samples are of one class. */
function defineSubjectSetting() {
  const shift = 2;
  const expected = {
    accuracy: computeNormalCdf(shift / 2),
    'macro.f1': computeNormalCdf(shift / 2),
    auc: computeNormalCdf(shift / Math.SQRT2),
  };
  const subjects = { ids: createRange(100).map(String), indices: Uint32Array.from(createRange(900), (row) => row / 9) };
  const runTrial = (random, seed) => {
    const labels = subjects.ids.map(() => Number(random.uniform() < 0.5));
    const offsets = subjects.ids.map(() => random.normal());
    const yTrue = Array.from(subjects.indices, (subject) => labels[subject]);
    const yScore = yTrue.map(
      (label, row) => (offsets[subjects.indices[row]] + random.normal()) / Math.SQRT2 + shift * (label - 0.5),
    );
    const run = { yTrue, yPred: yScore.map((score) => Number(score >= 0)), yScore, subjects };
    return { report: classificationReport(run, { ...OPTIONS, metrics: Object.keys(expected), seed }), expected };
  };
  return { name: '100 subjects of 9 correlated samples', runTrial };
}

/** The true values are those of new data at the selected threshold. */
function defineThresholdSetting() {
  const shift = 1.5;
  const runTrial = async (random, seed) => {
    const rows = createRange(100).map((row) => ({ y_true: row % 2, score: random.normal() + shift * (row % 2) }));
    const report = await evaluateRuns(rows, {
      ...OPTIONS,
      threshold: 'youden',
      metrics: ['accuracy', 'recall', 'specificity'],
      seed,
    });
    const recall = computeNormalCdf(shift - report.threshold);
    const specificity = computeNormalCdf(report.threshold);
    return {
      report,
      expected: { 'recall:1': recall, 'specificity:1': specificity, accuracy: (recall + specificity) / 2 },
    };
  };
  return { name: "Youden's threshold, selected on 50 + 50 samples", runTrial };
}

const createEqualPrevalences = (classCount) => Array(classCount).fill(1 / classCount);
const RARE_CLASS_SHIFT = 2 * computeNormalQuantile(0.9);

export const COVERAGE_SETTINGS = [
  ...[30, 100].map((sampleCount) =>
    defineMatrixSetting(
      `${sampleCount} samples, accuracy 0.95`,
      { prevalences: [0.5, 0.5], recall: 0.95, sampleCount },
      {
        'f1:1': 0.95,
        'macro.f1': 0.95,
        kappa: 0.9,
        mcc: 0.9,
        'positiveLikelihoodRatio:1': 19,
        'negativeLikelihoodRatio:1': 1 / 19,
      },
    ),
  ),
  defineMatrixSetting(
    '100 samples, prevalence 0.1, recall 0.9',
    { prevalences: [0.9, 0.1], recall: 0.9, sampleCount: 100 },
    { balancedAccuracy: 0.9, 'macro.recall': 0.9 },
  ),
  defineScoreSetting(
    '100 scores, prevalence 0.1, recall 0.9',
    (_, { uniform }) => Number(uniform() < 0.1),
    100,
    RARE_CLASS_SHIFT,
    {
      averagePrecision: computeBinormalAveragePrecision(RARE_CLASS_SHIFT, 0.1),
    },
  ),
  ...[
    [20, 5],
    [77, 5],
    [100, 10],
  ].flatMap(([classCount, classSize]) =>
    [true, false].map((isStratified) =>
      defineMatrixSetting(
        `${classCount} classes of ${isStratified ? '' : 'on average '}${classSize} samples, recall 0.8`,
        {
          prevalences: createEqualPrevalences(classCount),
          recall: 0.8,
          sampleCount: classCount * classSize,
          isStratified,
        },
        { 'macro.f1': 0.8 },
      ),
    ),
  ),
  ...[
    [0.95, 25],
    [0.98, 50],
  ].map(([auc, classSize]) =>
    defineScoreSetting(
      `AUC ${auc} on ${classSize} + ${classSize} samples`,
      (sample) => sample % 2,
      2 * classSize,
      Math.SQRT2 * computeNormalQuantile(auc),
      { auc },
    ),
  ),
  defineSubjectSetting(),
  defineThresholdSetting(),
];

/**
 * For each metric, the fraction of trials whose interval covers the true value. A missing interval is a miss, unless the
 * metric itself is undefined. Throws if an interval has no width or excludes its estimate.
 */
export async function measureCoverage({ name, runTrial }, trialCount) {
  const random = createRandom(20_260_101);
  const hitsByMetric = new Map();
  for (let trial = 0; trial < trialCount; trial++) {
    const { report, expected } = await runTrial(random, trial);
    for (const [metric, trueValue] of Object.entries(expected)) {
      const [estimate, interval] = readInterval(report, metric);
      if (!Number.isFinite(estimate)) continue;
      const [low, high] = interval ?? [];
      if (interval && !(low <= estimate && estimate <= high && low < high))
        throw new Error(`${name}: ${metric} is ${estimate}, with the interval [${interval}]`);
      hitsByMetric.getOrInsert(metric, []).push(Number(low <= trueValue && trueValue <= high));
    }
  }
  return Object.fromEntries([...hitsByMetric].map(([metric, hits]) => [metric, sumValues(hits) / hits.length]));
}

/** For `recall=0.02` on 7 classes of 90 rows: how often equal models fail, and a fall from 0.9 to 0.6 in one class does. */
export function measureGateRates(unpaired, trialCount) {
  const random = createRandom(20_260_102);
  const yTrue = createRange(7 * 90).map((row) => row % 7);
  const countFailures = (nextRecall, isCounted) => {
    const trials = createRange(trialCount).filter((seed) => {
      const [base, next] = [0.9, nextRecall].map((recall) => ({
        yTrue,
        yPred: yTrue.map((label) => drawPrediction(label, label === 3 ? recall : 0.9, 7, random)),
      }));
      const comparison = compareMatrices(base, next, { ...OPTIONS, metrics: ['recall'], unpaired, seed });
      return checkDrops(comparison, { recall: 0.02 }).some(isCounted);
    });
    return trials.length / trialCount;
  };
  return { falseAlarms: countFailures(0.9, () => true), detections: countFailures(0.6, ({ label }) => label === 3) };
}
