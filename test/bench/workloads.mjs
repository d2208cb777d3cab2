import { join } from 'node:path';
import { CIFAR, createCounts, createLabels, createPredictions, createScores, writeCsv } from './data.mjs';
import { generateFile, timeCalls, timeNodeProcess, timePythonCalls, timePythonProcess } from './measure.mjs';
import { createChartJsRenderer, createEChartsRenderer, createVegaLiteRenderer, loadPeer } from './peers.mjs';

// A workload is { ours, peers }. A peer is [name, how many times faster we must be, how to time it].

const createRenderer =
  ({ renderConfusionMatrix, confusionMatrixFromCounts }, options) =>
  (data) =>
    renderConfusionMatrix(confusionMatrixFromCounts(data), options);
const PANEL_OPTIONS = { size: [11, 10], rotation: 45, columns: 2 };
const SLANTED = { size: [6.4, 4.8], rotation: 45 };

function defineFigure(library, { classes = 10, options, script, times, others = [] }) {
  const labels = classes === 10 ? CIFAR : undefined;
  const [width, height] = options.size.map((inches) => inches * 100);
  const names = labels ?? Array.from({ length: classes }, (_, k) => String(k));
  return {
    ours: () =>
      timeCalls(
        () => ({ counts: createCounts(classes), labels: script ? createLabels(script) : labels }),
        createRenderer(library, options),
      ),
    peers: [
      ['matplotlib', times, timePythonCalls('time_matrix', { classes, options, labels, script })],
      ...others.map(([name, peer]) => [
        name,
        10,
        async () => timeCalls(() => createCounts(classes), await peer(names, width, height)),
      ]),
    ],
  };
}

function defineStringCounting({ confusionMatrix }, createData) {
  const peer = async () => {
    const { ConfusionMatrix } = await loadPeer('ml-confusion-matrix');
    return timeCalls(createData, ({ yTrue, yPred }) => ConfusionMatrix.fromLabels(yTrue, yPred));
  };
  return {
    ours: () => timeCalls(createData, confusionMatrix),
    peers: [
      ['ml-confusion-matrix', 8, peer],
      ['scikit-learn', undefined, timePythonCalls('time_counting', { rows: 1e6, names: CIFAR })],
    ],
  };
}

/** A file of four columns: id, y_true, y_pred and latency. A ratio of 0.667 is 1.5 times the peer's time. */
function defineCounting(timeCommand, path, rows) {
  generateFile('write_predictions', { path, rows, labels: CIFAR });
  return {
    ours: timeCommand(3, 'report', path),
    peers: [
      ['Polars', path.endsWith('.csv') ? 0.667 : 0.57, timePythonProcess(3, 'count_with_polars', { path })],
      ['DuckDB', undefined, timePythonProcess(3, 'count_with_duckdb', { path })],
    ],
  };
}

function writeLogits(directory) {
  generateFile('write_logits', { directory, rows: 50_000, classes: 1000 });
  return ['--true', join(directory, 'y.npy'), '--score', join(directory, 'logits.npy')];
}

/** Ten times the work, against the work. A ratio of 0.1 is linear. */
function defineScaling(timeAt, size) {
  return { ours: () => timeAt(10 * size), peers: [['a tenth of it', undefined, () => timeAt(size)]] };
}

export function listWorkloads(directory, { library, timeCommand, timeFirstCommand }, smallFile) {
  const { classificationReport, confusionMatrix, confusionMatrixFromCounts } = library;
  const { renderConfusionMatrix, renderRocCurve, rocCurve } = library;
  const getName = (k) => CIFAR[k];
  // As a parser leaves them, each a string of its own; or as a program's constants, which compare by address.
  const createConstants = () => createPredictions(1e6, getName);
  const createParsed = () =>
    Object.fromEntries(Object.entries(createConstants()).map(([side, all]) => [side, all.join().split(',')]));
  const createTenClasses = () => ({ counts: createCounts(10), labels: CIFAR });
  const timeCounting = (rows) => timeCalls(() => createPredictions(rows, undefined, Int32Array), confusionMatrix);
  const output = join(directory, 'matrix.png');
  const definePlot = (timeRuns, times, nodeRatio) => {
    const path = smallFile ?? writeCsv(join(directory, 'small.csv'), 1e4, undefined, () => `,${Math.random()}`);
    return {
      ours: timeRuns(21, 'plot', path, '-o', output),
      peers: [
        ['Python', times, timePythonProcess(5, 'count_file', { path, output })],
        ['an empty Node process', nodeRatio, timeNodeProcess(21, ['-e', '0'])],
      ],
    };
  };
  const browsers = [
    ['Vega-Lite', createVegaLiteRenderer],
    ['Chart.js', createChartJsRenderer],
    ['ECharts', createEChartsRenderer],
  ];
  return {
    '10 classes, 640 × 480': () => defineFigure(library, { options: SLANTED, times: 40, others: browsers }),
    '10 classes, new labels': () => defineFigure(library, { options: SLANTED, script: 'latin', times: 20 }),
    '10 classes, new Chinese labels': () => defineFigure(library, { options: SLANTED, script: 'chinese', times: 20 }),
    '10 classes, 300 dpi': () => defineFigure(library, { options: { ...SLANTED, dpi: 300 }, times: 12 }),
    '10 classes, PDF': () => defineFigure(library, { options: { ...SLANTED, format: 'pdf' }, times: 20 }),
    '10 classes, SVG': () => defineFigure(library, { options: { ...SLANTED, format: 'svg' }, times: 20 }),
    'four panels of 10 classes': () => ({
      ours: () =>
        timeCalls(
          () => new Map([...'abcd'].map((name) => [name, createTenClasses()])),
          (panels) =>
            renderConfusionMatrix(
              new Map([...panels].map(([name, data]) => [name, confusionMatrixFromCounts(data)])),
              PANEL_OPTIONS,
            ),
        ),
      peers: [['matplotlib', 60, timePythonCalls('time_panels', { labels: CIFAR, size: PANEL_OPTIONS.size })]],
    }),
    '100 classes with values, 3200 × 3000': () =>
      defineFigure(library, {
        classes: 100,
        options: { size: [32, 30], rotation: 45, valueFontSize: 8 },
        others: browsers.slice(2),
      }),
    '1,000 classes, 1200 × 1080': () =>
      defineFigure(library, { classes: 1000, options: { size: [12, 10.8], values: false }, times: 5 }),
    'ROC figure of 10,000 scores': () => ({
      ours: () =>
        timeCalls(
          () => createScores(1e4),
          (samples) => renderRocCurve({ model: rocCurve(samples) }),
        ),
      peers: [['matplotlib', 15, timePythonCalls('time_roc', { rows: 1e4 })]],
    }),
    'AUC of 1 million scores': () => ({
      ours: () =>
        timeCalls(
          () => createScores(1e6),
          (samples) => rocCurve(samples).auc,
        ),
      peers: [['scikit-learn', 4, timePythonCalls('time_auc', { rows: 1e6 })]],
    }),
    '10 million integer labels': () => ({
      ours: () => timeCounting(1e7),
      peers: [['scikit-learn', 15, timePythonCalls('time_counting', { rows: 1e7 })]],
    }),
    '1 million string labels, parsed': () => defineStringCounting(library, createParsed),
    '1 million string labels, constants': () => defineStringCounting(library, createConstants),
    'confmat plot, 10,000 rows': () => definePlot(timeCommand, 12, 0.286),
    'confmat --version': () => ({
      ours: timeCommand(41, '--version'),
      peers: [['an empty Node process', 0.769, timeNodeProcess(41, ['-e', '0'])]],
    }),
    'confmat plot, 10,000 rows, first run after an install': () => definePlot(timeFirstCommand),
    'confmat report, 5 million rows of CSV': () => defineCounting(timeCommand, join(directory, 'large.csv'), 5e6),
    'confmat report, 5 million rows of Parquet': () =>
      defineCounting(timeCommand, join(directory, 'large.parquet'), 5e6),
    'confmat report, 2 million rows of JSON Lines': () =>
      defineCounting(timeCommand, join(directory, 'large.jsonl'), 2e6),
    'confmat report, 50,000 × 1,000 logits': () => {
      const flags = writeLogits(directory);
      return {
        ours: timeCommand(3, 'report', ...flags),
        peers: [
          ['scikit-learn', 10, timePythonProcess(1, 'measure_logits', { directory, averages: [null, 'micro'] })],
          ['without micro averages', 15, timePythonProcess(1, 'measure_logits', { directory, averages: [null] })],
        ],
      };
    },
    'confmat roc, 50,000 × 1,000 logits': () => ({
      ours: timeCommand(3, 'roc', ...writeLogits(directory), '-o', output),
      peers: [],
    }),
    'confmat pr, 50,000 × 1,000 logits': () => ({
      ours: timeCommand(3, 'pr', ...writeLogits(directory), '-o', output),
      peers: [],
    }),
    'bootstrap of macro F1, 10,000 rows': () => ({
      ours: () =>
        timeCalls(
          () => createPredictions(1e4),
          (samples) => classificationReport(confusionMatrix(samples), { confidence: 0.95, metrics: ['macro.f1'] }),
        ),
      peers: [['SciPy with scikit-learn', 100, timePythonCalls('time_bootstrap', { metric: 'f1', rows: 1e4 })]],
    }),
    'bootstrap of average precision, 10,000 rows': () => ({
      ours: () =>
        timeCalls(
          () => createScores(1e4),
          (scores) =>
            classificationReport(confusionMatrix({ yTrue: scores.yTrue, yPred: scores.yScore.map(Math.round) }), {
              scores,
              confidence: 0.95,
              metrics: ['averagePrecision'],
            }),
        ),
      peers: [
        ['SciPy with scikit-learn', 20, timePythonCalls('time_bootstrap', { metric: 'average_precision', rows: 1e4 })],
      ],
    }),
    'confmat report, 50 million rows': () => ({
      ours: timeCommand(1, 'report', writeCsv(join(directory, 'largest.csv'), 5e7, getName)),
      peers: [],
    }),
    '20 renders at once, 300 dpi': () => {
      const createTwenty = () => Array.from({ length: 20 }, createTenClasses);
      const draw = createRenderer(library, { ...SLANTED, dpi: 300 });
      const renderSequentially = async (all) => {
        for (const data of all) await draw(data);
      };
      return {
        ours: () => timeCalls(createTwenty, (all) => Promise.all(all.map(draw))),
        peers: [['one at a time', undefined, () => timeCalls(createTwenty, renderSequentially)]],
      };
    },
    'scaling: 10 million rows': () => defineScaling(timeCounting, 1e6),
    'scaling: 40,000 cells with values': () =>
      defineScaling(
        (cells) =>
          timeCalls(
            () => ({ counts: createCounts(Math.round(Math.sqrt(cells))) }),
            createRenderer(library, { values: true, zeros: true }),
          ),
        4000,
      ),
    'scaling: 30 megapixels': () =>
      defineScaling(
        (pixels) => timeCalls(createTenClasses, createRenderer(library, { dpi: Math.sqrt(pixels / (6.4 * 4.8)) })),
        3e6,
      ),
  };
}
