import {
  classificationReport,
  computeCalibrationCurve,
  computeDetCurve,
  computeMultilabelMatrices,
  computeThresholdCurve,
  confusionMatrix,
  confusionMatrixFromCounts,
  precisionRecallCurve,
  readMatrix,
  readPredictions,
  readScores,
  renderCalibrationCurve,
  renderComparison,
  renderConfusionMatrix,
  renderDecisionCurve,
  renderDetCurve,
  renderFigure,
  renderHeatmap,
  renderMetricChart,
  renderPrecisionRecallCurve,
  renderRocCurve,
  renderThresholdCurve,
  rocCurve,
} from 'confmat';
import { resolveProjectPath, SERIF_FONT_PATH } from '../support/files';

const getDataPath = (name) => resolveProjectPath('examples/data', `${name}.csv`);
const createRenderer = (matrix) => async (options) => renderConfusionMatrix(await matrix(), options);
const createCountsRenderer = (counts, labels?) => createRenderer(() => confusionMatrixFromCounts({ counts, labels }));

/** Invented counts: a strong diagonal, and errors in about one cell in `spread`. */
function createCounts(classes, spread = 2) {
  const hashCell = (i, j) => (Math.imul(i * 1009 + j + 1, 2654435761) >>> 7) % 9973;
  const getCount = (i, j) =>
    i === j ? 40 + (hashCell(i, j) % 50) : hashCell(i, j) % spread ? 0 : 1 + (hashCell(j, i) % 7);
  return Array.from({ length: classes }, (_, i) => Array.from({ length: classes }, (_, j) => getCount(i, j)));
}
const createLabelsRenderer = (labels) => createCountsRenderer(createCounts(labels.length), labels);

const digits = createRenderer(() => readMatrix(getDataPath('digits-bayes')));
const iris = createRenderer(() => readMatrix(getDataPath('iris')));
const readTumours = (model) => readScores(getDataPath(`tumours-${model}`), { positive: 'malignant' });
const createModelsRenderer = (curve, render) => async (options) =>
  render({ size: curve(await readTumours('size')), texture: curve(await readTumours('texture')) }, options);
const createPerClassRenderer = (curve, render) => async (options) =>
  render(curve(await readScores(getDataPath('iris'))), options);

/** Every fifth row of a file, five times. */
async function readFolds(name, options = {}) {
  const { samples, scores } = await readPredictions(getDataPath(name), options);
  const select = (values, fold) => Array.from(values).filter((_, row) => row % 5 === fold);
  return [0, 1, 2, 3, 4].map((fold) => ({
    yTrue: select(samples.yTrue, fold),
    yPred: select(samples.yPred, fold),
    yScore: scores && select(scores.yScore, fold),
  }));
}
const nameFolds = (folds) => new Map(folds.map((fold, i) => [`fold ${i + 1}`, fold]));
const digitModels = createRenderer(async () => ({
  'Naive Bayes': await readMatrix(getDataPath('digits-bayes')),
  Logistic: await readMatrix(getDataPath('digits-logistic')),
}));

const mapModels = async (models, read) =>
  new Map(await Promise.all(Object.entries(models).map(async ([name, file]) => [name, await read(file)])));
const TUMOUR_MODELS = { size: 'size', texture: 'texture' };
const DIGIT_MODELS = { 'Naive Bayes': 'digits-bayes', Logistic: 'digits-logistic' };
const createScoresRenderer = (render) => async (options) =>
  render(await mapModels(TUMOUR_MODELS, readTumours), options);
const readTumourFolds = async (model) =>
  nameFolds(
    (await readFolds(`tumours-${model}`, { positive: 'malignant', threshold: 0.5 })).map(({ yTrue, yScore }) => ({
      yTrue,
      yScore,
      positive: 'malignant',
    })),
  );
const readFoldReports = async (file) =>
  nameFolds(
    (await readFolds(file)).map(({ yTrue, yPred }) =>
      classificationReport(confusionMatrix({ yTrue, yPred }), { confidence: 0.95, metrics: ['accuracy'] }),
    ),
  );

/** Each is [name, what it shows, how to draw it, options, what it must warn of]. */
export const GALLERY = {
  'Automatic fit': [
    [
      'slanted',
      'Labels turn before they touch',
      createLabelsRenderer(Array.from({ length: 8 }, (_, i) => `billing_question_${i + 1}`)),
    ],
    [
      'wrapped',
      'Long labels wrap',
      createLabelsRenderer(['chronic obstructive pulmonary disease', 'pneumonia', 'none']),
    ],
    [
      'long-title',
      'Long titles wrap',
      iris,
      { title: 'Logistic regression on the length and the width of the sepal alone, with five-fold cross-validation' },
    ],
    ['one-class', 'One class', createCountsRenderer([[2]], ['ok'])],
    ['31-classes', 'Values shrink, and then the figure grows', createCountsRenderer(createCounts(31, 5))],
    ['80-classes', 'A large, mostly empty matrix leaves its zeros blank', createCountsRenderer(createCounts(80, 20))],
    [
      '1000-classes',
      'Ticks thin out and values go; every cell keeps a pixel',
      createCountsRenderer(createCounts(1000, 499)),
      {},
      /values were left out/,
    ],
  ],
  Cells: [
    ['both', 'Count and percentage', iris, { cellText: 'both' }],
    ['no-zeros', 'Zeros left blank', digits, { zeros: false }],
    ['margins', 'Totals, recall, precision and accuracy', iris, { margins: true }],
    [
      'outcomes',
      'TP, FN, FP and TN',
      createRenderer(() => readMatrix(getDataPath('tumours-size'), { threshold: 0.5, positive: 'malignant' })),
      { positive: 'malignant' },
    ],
    ['top', 'The most confused classes', digits, { top: 4 }],
  ],
  Colour: [
    [
      'log',
      'A log scale shows small classes',
      createCountsRenderer([
        [90000, 4, 2],
        [3, 40, 9],
        [1, 12, 30],
      ]),
      { scale: 'log', colorbarLabel: 'Samples' },
    ],
    [
      'rates-with-counts',
      'So does colouring by row rate, with counts printed',
      createCountsRenderer([
        [90000, 4, 2],
        [3, 40, 9],
        [1, 12, 30],
      ]),
      { normalize: 'true', cellText: 'count', colorbarLabel: 'Share of the row' },
    ],
    ['own-colors', 'Your own colours', iris, { cmap: ['#fff7ec', '#ef6548', '#4a1486'] }],
  ],
  Page: [
    [
      'column',
      "A journal's column in its serif, cropped to the ink",
      iris,
      { size: [3.5, 2.8], dpi: 200, fontSize: 8, title: '', cmap: 'Greys', fonts: [SERIF_FONT_PATH], crop: true },
    ],
    ['transparent', 'No background', iris, { transparent: true }],
  ],
  Scripts: [
    [
      'chinese',
      'Built-in words in Chinese',
      iris,
      { locale: 'zh', margins: true, names: { setosa: '山鸢尾', versicolor: '变色鸢尾', virginica: '维吉尼亚鸢尾' } },
    ],
    ['emoji', 'Emoji', createLabelsRenderer(['🐱 cat', '🦊 fox', '👍🏽', '👩‍🚀'])],
    ['right-to-left', 'Arabic and Hebrew', createLabelsRenderer(['قطة', 'كلب كبير', 'חתול', 'כלב (2)'])],
    ['literal', 'Text is never markup', createLabelsRenderer(['$', '$$', '<5 & up', 'a|b', '50%_x', '=1+1'])],
  ],
  Curves: [
    [
      'roc-models',
      'ROC of two models, with the best thresholds',
      createModelsRenderer(rocCurve, renderRocCurve),
      { markBest: true },
    ],
    [
      'pr-models',
      'Precision-recall of two models',
      createModelsRenderer(precisionRecallCurve, renderPrecisionRecallCurve),
    ],
    ['roc-classes', 'ROC of each class against the rest', createPerClassRenderer(rocCurve, renderRocCurve)],
    [
      'pr-classes',
      'A legend covers no curve',
      createPerClassRenderer(precisionRecallCurve, renderPrecisionRecallCurve),
    ],
  ],
  Papers: [
    ['paper', 'A column of a paper', digits, { theme: 'paper', width: 3.5, normalize: 'true' }],
    ['paper-margins', 'Margins at the width of a column', digits, { theme: 'paper', width: 3.5, margins: true }],
    ['dark', 'For slides', iris, { theme: 'dark' }],
    ['panels', 'Panels on one colour scale', digitModels, { theme: 'paper', width: 7, normalize: 'true' }],
    [
      'mean',
      'Mean and standard deviation over folds',
      createRenderer(async () =>
        nameFolds((await readFolds('iris')).map(({ yTrue, yPred }) => confusionMatrix({ yTrue, yPred }))),
      ),
      { mean: true, normalize: 'true' },
    ],
    [
      'cluster',
      'Classes ordered by their confusions',
      digits,
      { order: 'cluster', cmap: 'Blues', scale: 'log', zeros: false },
    ],
    [
      'blocks',
      'Superclass blocks',
      digits,
      {
        blocks: ['round', 'straight', 'mixed', 'round', 'straight', 'mixed', 'round', 'straight', 'round', 'mixed'],
        cmap: 'Blues',
      },
    ],
    [
      'heatmap',
      'Any labelled matrix',
      (options) =>
        renderHeatmap(
          {
            values: [
              [0.9, -0.4, null, 0.1],
              [-0.8, 0.3, 0.55, -0.05],
            ],
            rowLabels: ['the', 'cat'],
            columnLabels: ['le', 'chat', 'le', 'chien'],
          },
          options,
        ),
      { cmap: 'RdBu', vmin: -1, vmax: 1 },
    ],
    [
      'borders',
      'Cell borders, no frame, labels on top, and an Arial-like font',
      iris,
      { cellBorders: true, spines: false, xAxis: 'top', fontFamily: 'sans', cmap: 'YlOrRd' },
    ],
    [
      'other-column',
      'Predictions outside the chosen classes',
      createRenderer(() => readMatrix(getDataPath('digits-bayes'), { labels: [1, 2, 8], onWarning() {} })),
      { normalize: 'true' },
    ],
    [
      'multilabel',
      'A matrix for each label',
      createRenderer(() =>
        computeMultilabelMatrices({
          yTrue: [['art', 'news'], ['sport'], ['news'], []],
          yPred: [['art'], ['news', 'sport'], ['news'], ['art']],
        }),
      ),
      { names: ['no', 'yes'], width: 7 },
    ],
    [
      'roc-styled',
      'Line styles, limits and the legend',
      createModelsRenderer(rocCurve, renderRocCurve),
      {
        colors: ['#003f5c', '#bc5090'],
        lineStyles: ['solid', 'dotted'],
        lineWidth: 2.5,
        xLim: [0, 0.5],
        yLim: [0.5, 1],
        legend: 'outside',
      },
    ],
    [
      'roc-paper',
      'Series that differ in greyscale',
      createModelsRenderer(rocCurve, renderRocCurve),
      { theme: 'paper', width: 3.5 },
    ],
    [
      'roc-mean',
      'A mean curve with its band',
      async (options) => {
        const folds = await readFolds('tumours-texture', { positive: 'malignant', threshold: 0.5 });
        return renderRocCurve(
          nameFolds(folds.map(({ yTrue, yScore }) => rocCurve({ yTrue, yScore, positive: 'malignant' }))),
          options,
        );
      },
      { mean: true },
    ],
    ['calibration', 'Calibration', createModelsRenderer(computeCalibrationCurve, renderCalibrationCurve)],
    ['det', 'Detection error tradeoff', createModelsRenderer(computeDetCurve, renderDetCurve)],
    [
      'threshold',
      'Metrics against the threshold',
      async (options) => renderThresholdCurve(computeThresholdCurve(await readTumours('size')), options),
      { markBest: true },
    ],
  ],
  Intervals: [
    [
      'roc-confidence',
      'Bands, the interval of AUC and a stated threshold',
      createScoresRenderer(renderRocCurve),
      { confidence: 0.95, threshold: 0.5 },
    ],
    [
      'pr-confidence',
      'Bands on precision-recall curves',
      createScoresRenderer(renderPrecisionRecallCurve),
      { confidence: 0.95, theme: 'paper', width: 3.5 },
    ],
    [
      'calibration-confidence',
      'Error bars on calibration curves',
      createScoresRenderer(renderCalibrationCurve),
      { confidence: 0.95, theme: 'paper', width: 3.5 },
    ],
    [
      'roc-model-means',
      'A mean curve for each model',
      async (options) => renderRocCurve(await mapModels(TUMOUR_MODELS, readTumourFolds), options),
      { mean: true, theme: 'paper', width: 3.5 },
    ],
    [
      'decision',
      'Decision curves',
      createScoresRenderer(renderDecisionCurve),
      { theme: 'paper', width: 3.5, confidence: 0.95 },
    ],
  ],
  Metrics: [
    [
      'metric-bars',
      'Bars by class',
      async (options) =>
        renderMetricChart(
          classificationReport(await readMatrix(getDataPath('digits-bayes')), { confidence: 0.95 }),
          options,
        ),
    ],
    [
      'metric-forest',
      'A forest plot of folds',
      async (options) => renderMetricChart(await mapModels(DIGIT_MODELS, readFoldReports), options),
      { kind: 'forest', metrics: ['accuracy'], theme: 'paper', width: 3.5 },
    ],
    [
      'metric-line',
      'A line over ordered groups',
      async (options) => renderMetricChart(await mapModels(DIGIT_MODELS, readFoldReports), options),
      { kind: 'line', metrics: ['accuracy'] },
    ],
  ],
  'Several charts': [
    [
      'figure',
      'A matrix, ROC curves and calibration curves in one figure',
      async (options) => {
        const data = await mapModels(TUMOUR_MODELS, readTumours);
        const matrix = await readMatrix(getDataPath('tumours-size'), { threshold: 0.5, positive: 'malignant' });
        return renderFigure(
          {
            panels: [
              { chart: 'plot', data: matrix },
              { chart: 'roc', data, confidence: 0.95 },
              { chart: 'calibration', data },
            ],
          },
          options,
        );
      },
      { theme: 'paper', width: 7 },
    ],
    [
      'roc-panels',
      'A panel for each fold, with one legend',
      async (options) => renderRocCurve(await mapModels(TUMOUR_MODELS, readTumourFolds), options),
      { columns: 3, width: 9 },
    ],
    [
      'math',
      'TeX between dollar signs',
      iris,
      {
        math: true,
        title: 'Counts $n_{ij}$, $\\sum_{i,j} n_{ij} = 150$',
        xLabel: 'Prediction $\\hat{y}$',
        yLabel: 'Truth $y$',
      },
    ],
  ],
  'Two runs': [
    [
      'comparison',
      'Both on one scale, and the change',
      async (options) =>
        renderComparison(
          await readMatrix(getDataPath('digits-bayes')),
          await readMatrix(getDataPath('digits-logistic')),
          options,
        ),
      { runNames: ['Naive Bayes', 'Logistic'] },
    ],
    [
      'comparison-missing',
      'A class that one run lacks',
      (options) =>
        renderComparison(
          confusionMatrixFromCounts({
            counts: [
              [50, 3, 2],
              [4, 44, 7],
              [1, 9, 38],
            ],
            labels: ['cat', 'dog', 'fox'],
          }),
          confusionMatrixFromCounts({
            counts: [
              [46, 6, 3],
              [2, 51, 2],
              [0, 4, 29],
            ],
            labels: ['cat', 'dog', 'wolf'],
          }),
          options,
        ),
    ],
  ],
};
