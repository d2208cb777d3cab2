import type { Phrase } from '../../core/locale.js';
import type { Comparison, ModelTests, PairingSummary, UnpairedReason } from '../comparison/comparison-types.js';
import type { Correction, GateResult } from '../gates/gate-types.js';
import { getMetric, type MetricName } from '../registry.js';
import type { IntervalMethod, MultilabelReport } from './report-types.js';

const METHOD_NAMES: Record<IntervalMethod, Phrase> = {
  wilson: ['Wilson', 'Wilson 法'],
  'miettinen-nurminen': ['Miettinen-Nurminen', 'Miettinen-Nurminen 法'],
  delong: ['DeLong on the logit scale', 'logit 尺度的 DeLong 法'],
  delta: ['delta method', 'Delta 法'],
  wald: ['Wald', 'Wald 法'],
  bootstrap: ['smoothed bootstrap', '平滑自助法'],
  'selection-bootstrap': ['bootstrap with threshold reselection', '重选阈值的自助法'],
};

const UNPAIRED_REASONS: Record<UnpairedReason, Phrase> = {
  stated: ['unpaired is set', '已设置 unpaired'],
  noSamples: ['a run has counts but no rows', '有一次运行只有计数，没有逐行数据'],
  missingIds: ['the new run lacks ids of the base run', '新运行缺少基准运行中的部分 id'],
  differentRows: ['they have no ids, and their true labels differ row for row', '没有 id，且真实标签逐行不一致'],
  sortedByClass: [
    'they have no ids, and their rows are sorted by class; set id or paired',
    '没有 id，且各行按类别排序；请设置 id 或 paired',
  ],
};

const CORRECTION_NAMES: Record<Exclude<Correction, 'none'>, Phrase> = {
  'max-t': ['max-T correction', 'max-T 校正'],
  bonferroni: ['Bonferroni correction', 'Bonferroni 校正'],
  'max-t+bonferroni': [
    'max-T correction over classes, Bonferroni over groups',
    '类别间 max-T 校正，组间 Bonferroni 校正',
  ],
};

function createPhrase(createText: (locale: 0 | 1) => string): Phrase {
  return [createText(0), createText(1)];
}

export function formatLevel(confidence: number): string {
  return `${Number((100 * confidence).toPrecision(10))}%`;
}

/** With four significant digits, as in `p = 0.125`. */
export function formatPValue(pValue: number | null): string {
  if (pValue === null || Number.isNaN(pValue)) return 'p undefined';
  if (pValue < 1e-300) return 'p < 1e-300';
  return `p = ${pValue < 1e-4 ? pValue.toExponential(1) : Number(pValue.toPrecision(4))}`;
}

function getMetricName(key: string): MetricName {
  return key.replace(/^.*\./, '') as MetricName;
}

/** The headings of the metrics and averages in `keys`, such as `f1` and `macro.f1`. */
function listMetricHeadings(keys: readonly string[], locale: 0 | 1): string {
  const headings = keys.map((key) => {
    if (!key.includes('.')) return getMetric(key as MetricName).heading[locale];
    return ['averages over classes', '类别平均值'][locale];
  });
  return [...new Set(headings)].join([', ', '、'][locale]);
}

/**
 * The notes that name the interval methods of the reports of one table; none without `confidence`.
 * @param shownMetrics Restricts the notes to the metrics that the table shows.
 */
export function describeIntervals(
  reports: readonly Partial<MultilabelReport>[],
  shownMetrics?: readonly MetricName[],
): Phrase[] {
  const { confidence, seed, resamplingUnit } = reports[0];
  if (confidence === undefined) return [];
  const entries = reports
    .flatMap(({ intervalMethods = {} }) =>
      // An average needs no mention if it has the method of its metric.
      (Object.entries(intervalMethods) as [string, IntervalMethod][]).filter(
        ([key, method]) => !key.includes('.') || method !== intervalMethods[getMetricName(key)],
      ),
    )
    .filter(([key]) => shownMetrics?.includes(getMetricName(key)) ?? true);
  const methods = [...Map.groupBy(entries, ([, method]) => method)];
  if (methods.length === 0) return [];
  const listMethods = (locale: 0 | 1): string[] =>
    methods.map(([method, members]) => {
      const headings = listMetricHeadings(
        members.map(([key]) => key),
        locale,
      );
      const name = METHOD_NAMES[method][locale] + (method.endsWith('bootstrap') ? ` (seed ${seed})` : '');
      return locale === 0 ? `${name} for ${headings}` : `${headings}用${name}`;
    });
  const level = formatLevel(confidence);
  const notes: Phrase[] = [
    [`${level} intervals: ${listMethods(0).join('; ')}`, `${level} 置信区间：${listMethods(1).join('；')}`],
  ];
  if (resamplingUnit) {
    const unit = { subject: '受试者', image: '图像', sentence: '句子' }[resamplingUnit];
    notes.push([`intervals take each ${resamplingUnit} as one independent unit`, `置信区间以${unit}为独立单位`]);
  }
  return notes;
}

/** At most one note for each way in which the reports' thresholds were selected. */
export function describeThresholdSelection(reports: readonly Partial<MultilabelReport>[]): Phrase[] {
  const selections = reports.flatMap(({ thresholdSelection }) => thresholdSelection ?? []);
  const distinct = new Map(selections.map((selection) => [selection.selectedOn + selection.criterion, selection]));
  return [...distinct.values()].map(({ criterion, selectedOn }) =>
    selectedOn === 'validation'
      ? [`the threshold was selected by ${criterion} on the validation data`, `阈值按 ${criterion} 在验证数据上选定`]
      : [
          `the threshold was selected by ${criterion} on the evaluated rows, so the metrics are optimistic`,
          `阈值按 ${criterion} 在被评估的数据上选定，因此指标偏乐观`,
        ],
  );
}

export function describePairing({ pairedBy, unpairedReason = 'stated' }: PairingSummary): Phrase {
  if (pairedBy) return [`the runs are paired by ${pairedBy}`, `两次运行按${pairedBy === 'id' ? ' id ' : '行'}配对`];
  const [english, chinese] = UNPAIRED_REASONS[unpairedReason];
  return [`the runs are treated as independent: ${english}`, `两次运行视为相互独立：${chinese}`];
}

/** The left-out ids, the pairing and its reason, the interval methods, and McNemar's and DeLong's tests. */
export function describeTests({ confidence, tests, addedSamples, change }: Comparison): Phrase[] {
  const notes: Phrase[] = [];
  if (addedSamples)
    notes.push([
      `ids only in the new run, left out: ${addedSamples}`,
      `仅出现在新运行中而未计入的 id：${addedSamples}`,
    ]);
  if (confidence === undefined || !tests) return notes;
  const { mcnemar, delong } = tests;
  const level = formatLevel(confidence);
  const methods: Phrase[] = [];
  if (change.macro?.recall !== undefined) {
    methods.push(["Newcombe for proportions and a class's F1", '比例和各类 F1 用 Newcombe 法']);
    methods.push(['smoothed bootstrap for other metrics of predictions', '其余基于预测的指标用平滑自助法']);
  }
  if (change.auc !== undefined) methods.push(['delta method for metrics of scores', '基于分数的指标用 Delta 法']);
  notes.push(describePairing(tests), [
    `${level} intervals of changes: ${methods.map(([english]) => english).join('; ')}`,
    `变化量的 ${level} 置信区间：${methods.map(([, chinese]) => chinese).join('；')}`,
  ]);
  if (mcnemar) {
    const { pValue, broken, fixed } = mcnemar;
    notes.push([
      `McNemar's exact test of accuracy: ${formatPValue(pValue)} (${broken} broken, ${fixed} fixed)`,
      `准确率的 McNemar 精确检验：${formatPValue(pValue)}（${broken} 个变错，${fixed} 个变对）`,
    ]);
  }
  if (delong) {
    const text = formatPValue(delong.pValue);
    notes.push([`DeLong's test of AUC: ${text}`, `AUC 的 DeLong 检验：${text}`]);
  }
  return notes;
}

/** For each gate that was tested: the test and its correction. */
export function describeGateTests(gates: readonly GateResult[]): Phrase[] {
  const tested = gates.filter(({ correction }) => correction !== undefined);
  return [...Map.groupBy(tested, ({ gate }) => gate)].map(([gate, results]) => {
    const { correction = 'none', testCount } = results.find((result) => result.correction !== 'none') ?? {};
    if (correction === 'none')
      return [`gate ${gate}: two-sided test, no correction`, `门槛 ${gate}：双侧检验，无需校正`];
    const [english, chinese] = CORRECTION_NAMES[correction];
    return [
      `gate ${gate}: two-sided permutation tests, ${english} (${testCount} tests)`,
      `门槛 ${gate}：双侧置换检验，${chinese}（${testCount} 次检验）`,
    ];
  });
}

/** The method of the tests of several models, and the reason for each model that is not paired. */
export function describeModelTests({ reference, tests }: ModelTests): Phrase[] {
  const unpairedTests = new Map(tests.filter(({ paired }) => !paired).map((test) => [test.model, test]));
  return [
    [
      `each model is tested against ${reference}, two-sided, with Holm's correction over the models`,
      `各模型与 ${reference} 做双侧检验，并在模型间做 Holm 校正`,
    ],
    ...[...unpairedTests].map(([model, test]) =>
      createPhrase((locale) => `${model}: ${describePairing(test)[locale]}`),
    ),
  ];
}
