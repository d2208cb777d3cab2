import type { Phrase } from '../core/locale.js';
import type { Interval, Proportion } from '../stats/intervals.js';
import { computeFScore, type Outcomes } from './matrix/outcomes.js';

export interface MetricDefinition {
  heading: Phrase;
  /** Other names, each with the heading that it prints under. */
  aliases?: Readonly<Record<string, Phrase>>;
  /** Whether it exists for each class and average, for the whole run, or for both. */
  scope: 'class' | 'overall' | 'both';
  /** For a metric of one class's outcomes: the numerator and denominator of a proportion, or else any formula. */
  getProportion?(outcomes: Outcomes): Proportion;
  /** For a ratio of two independent proportions. */
  getRatio?(outcomes: Outcomes): [numerator: Proportion, denominator: Proportion];
  compute?(outcomes: Outcomes, beta: number): number;
  needsScores?: boolean;
  /** It is left out where `background` replaces true negatives. */
  needsTrueNegatives?: boolean;
  lowerIsBetter?: boolean;
  /** It is best at one value, so a change has no direction. */
  hasTargetValue?: boolean;
  /** It may be negative. */
  isSigned?: boolean;
  /** The scale of its interval, for a metric of scores. */
  intervalScale?: 'logit' | 'log' | 'linear' | 'proportion' | 'effective-proportion';
  /** It may exceed 1, is no percentage, and `zeroDivision` does not apply. */
  isUnbounded?: boolean;
  /** Why it can be undefined. */
  undefinedReason?: string;
}

const AGREEMENT = { scope: 'overall', needsTrueNegatives: true } as const;
const KAPPA = {
  ...AGREEMENT,
  isSigned: true,
  undefinedReason: 'all samples and predictions are of one class',
} as const;
const MEAN_AP = { scope: 'overall', undefinedReason: 'no class has a true box' } as const;
const CALIBRATION = {
  scope: 'overall',
  needsScores: true,
  isUnbounded: true,
  isSigned: true,
  hasTargetValue: true,
  intervalScale: 'linear',
  undefinedReason:
    'the logistic regression has no finite solution: a class is absent, or the scores separate the classes',
} as const;
const PROBABILISTIC = { scope: 'overall', needsScores: true, lowerIsBetter: true } as const;
const RATIO = { scope: 'class', isUnbounded: true, needsTrueNegatives: true } as const;

const DEFINITIONS = {
  precision: {
    heading: ['precision', '精确率'],
    aliases: { ppv: ['PPV', '阳性预测值'] },
    scope: 'class',
    getProportion: ({ tp, fp }) => [tp, tp + fp],
  },
  recall: {
    heading: ['recall', '召回率'],
    aliases: { sensitivity: ['sensitivity', '灵敏度'] },
    scope: 'class',
    getProportion: ({ tp, fn }) => [tp, tp + fn],
  },
  specificity: {
    heading: ['specificity', '特异度'],
    scope: 'class',
    needsTrueNegatives: true,
    getProportion: ({ tn, fp }) => [tn, tn + fp],
  },
  f1: {
    heading: ['F1', 'F1'],
    aliases: { dice: ['Dice', 'Dice'] },
    scope: 'class',
    compute: ({ tp, fp, fn }) => computeFScore(tp, fp, fn, 1),
  },
  fBeta: {
    heading: ['F-beta', 'F-beta'],
    scope: 'class',
    compute: ({ tp, fp, fn }, beta) => computeFScore(tp, fp, fn, beta),
  },
  jaccard: {
    heading: ['Jaccard', 'Jaccard'],
    aliases: { iou: ['IoU', '交并比'] },
    scope: 'class',
    getProportion: ({ tp, fp, fn }) => [tp, tp + fp + fn],
  },
  npv: {
    heading: ['NPV', '阴性预测值'],
    scope: 'class',
    needsTrueNegatives: true,
    getProportion: ({ tn, fn }) => [tn, tn + fn],
  },
  positiveLikelihoodRatio: {
    ...RATIO,
    heading: ['positive likelihood ratio', '阳性似然比'],
    aliases: { 'lr+': ['LR+', '阳性似然比'] },
    getRatio: ({ tp, fp, fn, tn }) => [
      [tp, tp + fn],
      [fp, fp + tn],
    ],
    undefinedReason: 'the ratio needs positive samples and a false positive',
  },
  negativeLikelihoodRatio: {
    ...RATIO,
    heading: ['negative likelihood ratio', '阴性似然比'],
    aliases: { 'lr-': ['LR-', '阴性似然比'] },
    lowerIsBetter: true,
    getRatio: ({ tp, fp, fn, tn }) => [
      [fn, tp + fn],
      [tn, fp + tn],
    ],
    undefinedReason: 'the ratio needs positive samples and a true negative',
  },
  accuracy: { ...AGREEMENT, heading: ['accuracy', '准确率'] },
  balancedAccuracy: { ...AGREEMENT, heading: ['balanced accuracy', '平衡准确率'] },
  mcc: { ...AGREEMENT, heading: ['MCC', 'MCC'], isSigned: true },
  kappa: { ...KAPPA, heading: ['kappa', 'Kappa'] },
  linearKappa: { ...KAPPA, heading: ['linear kappa', '线性加权 Kappa'] },
  quadraticKappa: { ...KAPPA, heading: ['quadratic kappa', '二次加权 Kappa'] },
  subsetAccuracy: { heading: ['subset accuracy', '子集准确率'], scope: 'overall' },
  hammingLoss: { heading: ['hamming loss', '汉明损失'], scope: 'overall', lowerIsBetter: true },
  invalidRate: { ...AGREEMENT, heading: ['invalid rate', '无效预测率'], lowerIsBetter: true },
  auc: {
    heading: ['AUC', 'AUC'],
    scope: 'both',
    needsScores: true,
    undefinedReason: 'the data need both positive and negative samples',
    intervalScale: 'logit',
  },
  averagePrecision: {
    heading: ['average precision', '平均精度'],
    aliases: { ap: ['AP', '平均精度'] },
    scope: 'both',
    needsScores: true,
    undefinedReason: 'the class has no true sample',
    intervalScale: 'effective-proportion',
  },
  map: { ...MEAN_AP, heading: ['mAP', 'mAP'] },
  map50: { ...MEAN_AP, heading: ['mAP50', 'mAP50'] },
  map75: { ...MEAN_AP, heading: ['mAP75', 'mAP75'] },
  logLoss: { ...PROBABILISTIC, heading: ['log loss', '对数损失'], isUnbounded: true, intervalScale: 'log' },
  brier: { ...PROBABILISTIC, heading: ['Brier', 'Brier 分数'], isUnbounded: true, intervalScale: 'log' },
  ece: { ...PROBABILISTIC, heading: ['ECE', '期望校准误差'] },
  calibrationSlope: { ...CALIBRATION, heading: ['calibration slope', '校准斜率'] },
  calibrationIntercept: { ...CALIBRATION, heading: ['calibration intercept', '校准截距'] },
} as const satisfies Record<string, MetricDefinition>;

type Definitions = typeof DEFINITIONS;
type NamesInScope<Scope> = {
  [Name in keyof Definitions]: Definitions[Name]['scope'] extends Scope ? Name : never;
}[keyof Definitions];
type AliasOf<Name extends keyof Definitions> = Name extends unknown
  ? Definitions[Name] extends { aliases: infer Aliases }
    ? keyof Aliases & string
    : never
  : never;

export type OutcomeMetricName = NamesInScope<'class'>;
export type ClassMetricName = NamesInScope<'class' | 'both'>;
export type OverallMetricName = NamesInScope<'overall' | 'both'> | `top${number}Accuracy`;
export type MetricName = ClassMetricName | OverallMetricName;
export type ClassMetricAlias = AliasOf<ClassMetricName>;

export const METRIC_NAMES = Object.keys(DEFINITIONS) as (keyof Definitions)[];
export const OUTCOME_METRIC_NAMES = METRIC_NAMES.filter(
  (name) => DEFINITIONS[name].scope === 'class',
) as OutcomeMetricName[];
export const AVERAGES = ['macro', 'micro', 'weighted', 'samples'] as const;
export type Average = (typeof AVERAGES)[number];

/** The values that a metric can take. */
export function getMetricRange(name: MetricName): Interval {
  const { isSigned, isUnbounded } = getMetric(name);
  const maximum = isUnbounded ? Infinity : 1;
  return [isSigned ? -maximum : 0, maximum];
}

/** The k of `top5Accuracy` and the like, in any letter case. */
export function parseTopK(name: string): number | undefined {
  const digits = /^top[-_ ]?([1-9]\d*)[-_ ]?(accuracy)?$/i.exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

export function getMetric(name: MetricName): MetricDefinition {
  if (Object.hasOwn(DEFINITIONS, name)) return DEFINITIONS[name as keyof Definitions];
  const k = parseTopK(name);
  return {
    heading: [`top-${k} accuracy`, `Top-${k} 准确率`],
    scope: 'overall',
    needsScores: true,
    intervalScale: 'proportion',
  };
}

/** A metric of one class's outcomes as a function, which gives NaN where the metric is undefined. */
export function getOutcomeFormula(name: OutcomeMetricName, beta: number): (outcomes: Outcomes) => number {
  const { getProportion, getRatio, compute } = getMetric(name);
  const divide = (proportion: Proportion): number => proportion[0] / proportion[1];
  if (getProportion) return (outcomes) => divide(getProportion(outcomes));
  if (!getRatio) return (outcomes) => compute?.(outcomes, beta) as number;
  return (outcomes) => {
    const [numerator, denominator] = getRatio(outcomes);
    const ratio = divide(numerator) / divide(denominator);
    return ratio === Infinity ? Number.NaN : ratio;
  };
}
