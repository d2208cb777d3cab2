import { join } from 'node:path';
import { createScores } from './data.mjs';
import { generateFile, timeCalls, timePythonCalls, timePythonProcess } from './measure.mjs';

const CONFIDENCE = ['--confidence', '0.95'];
const THRESHOLD = ['--threshold', '0.5'];
const THREE_CHART_SIZE = [12, 4];

/** Joins, intervals, reports and composed figures. */
export function listFeatureWorkloads(directory, { library, timeCommand }) {
  const getPath = (name) => join(directory, name);
  const output = (extension) => ['-o', getPath(`output.${extension}`)];

  function writeRun({ name = 'new', extension = 'csv', ...spec }) {
    const path = getPath(`${name}-${Object.values(spec).join('-')}.${extension}`);
    generateFile('write_run', { path, ...spec });
    return path;
  }
  const writeLabels = (rows, spec) => writeRun({ rows, classes: 10, ...spec });
  const writeScores = (rows, spec) => writeRun({ rows, classes: 2, kind: 'scores', ...spec });
  const writePair = (write, rows) => [write(rows, { name: 'base' }), write(rows)];

  /** A command at ten times `size`, beside the same at `size`. */
  const defineGrowth = (size, getArgs) => () => ({
    ours: timeCommand(1, ...getArgs(10 * size)),
    peers: [['a tenth of it', undefined, timeCommand(1, ...getArgs(size))]],
  });

  /** A command with further flags, beside the same without them. */
  const defineOverhead = (getArgs, flags, target) => () => ({
    ours: timeCommand(1, ...getArgs(), ...flags),
    peers: [[`without ${flags[0]}`, target, timeCommand(1, ...getArgs())]],
  });

  const defineJoin = (args, left, right, columns) => () => {
    generateFile('write_joined', { directory, rows: 1e6 });
    const spec = { left: getPath(left), right: getPath(right), columns };
    return {
      ours: timeCommand(3, ...args.map((text) => (text.endsWith('.csv') ? getPath(text) : text))),
      peers: [['Polars', 0.4, timePythonProcess(3, 'join_with_polars', spec)]],
    };
  };

  const renderThreeCharts = (samples) => {
    const matrix = library.confusionMatrix({ yTrue: samples.yTrue, yPred: samples.yScore.map(Math.round) });
    const panels = [
      { chart: 'plot', data: matrix },
      { chart: 'roc', data: library.rocCurve(samples) },
      { chart: 'calibration', data: library.computeCalibrationCurve(samples) },
    ];
    return library.renderFigure({ panels }, { size: THREE_CHART_SIZE, columns: 3 });
  };

  const evaluateRecords = (rows) =>
    timeCalls(
      () =>
        Array.from({ length: rows }, (_, i) => ({
          site: i % 7,
          y_true: i % 10,
          y_pred: Math.floor(10 * Math.random()),
        })),
      async (records) =>
        library.renderReport(await library.evaluateRuns(records, { by: 'site' }), { format: 'markdown' }),
    );

  return {
    'join: --true-file, 1 million text ids': defineJoin(
      ['report', 'predictions.csv', '--true-file', 'truth.csv'],
      'predictions.csv',
      'truth.csv',
      ['y_true', 'y_pred'],
    ),
    'join: compare --id, 1 million text ids': defineJoin(
      ['compare', 'base.csv', 'new.csv', '--id', 'id'],
      'base.csv',
      'new.csv',
      ['y_true', 'y_pred', 'y_pred_right'],
    ),
    'three charts in one figure': () => ({
      ours: () => timeCalls(() => createScores(1e4), renderThreeCharts),
      peers: [['matplotlib', 40, timePythonCalls('time_three_charts', { rows: 1e4, size: THREE_CHART_SIZE })]],
    }),
    'overhead: plot --order cluster, 1,000 classes': defineOverhead(
      () => ['plot', writeLabels(50_000, { classes: 1000 }), ...output('png')],
      ['--order', 'cluster'],
      0.5,
    ),
    'overhead: intervals of 1 million scores': defineOverhead(
      () => ['report', writeScores(1e6), ...THRESHOLD],
      CONFIDENCE,
      0.333,
    ),
    'overhead: intervals of 100 groups': defineOverhead(
      () => ['report', writeLabels(50_000, { groups: 100 }), '--by', 'site'],
      CONFIDENCE,
    ),
    'overhead: intervals of 1,000 classes': defineOverhead(
      () => ['report', writeLabels(50_000, { classes: 1000 })],
      CONFIDENCE,
    ),
    'growth: evaluateRuns and renderReport, 1 million records': () => ({
      ours: () => evaluateRecords(1e6),
      peers: [['a tenth of it', undefined, () => evaluateRecords(1e5)]],
    }),
    'growth: report as HTML, 1 million rows': defineGrowth(1e5, (rows) => [
      'report',
      writeLabels(rows),
      '--by',
      'site',
      '--show',
      'patient',
      ...output('html'),
    ]),
    'growth: report as HTML, 1,000 classes': defineGrowth(100, (classes) => [
      'report',
      writeLabels(50_000, { classes }),
      ...output('html'),
    ]),
    'growth: report --errors, 1 million rows': defineGrowth(1e5, (rows) => [
      'report',
      writeLabels(rows),
      '--errors',
      getPath('errors.csv'),
    ]),
    'growth: report --multilabel, 1 million rows': defineGrowth(1e5, (rows) => [
      'report',
      writeLabels(rows, { kind: 'sets' }),
      '--multilabel',
    ]),
    'growth: report of xlsx, 100,000 rows': defineGrowth(1e4, (rows) => [
      'report',
      writeLabels(rows, { extension: 'xlsx' }),
    ]),
    'growth: report --subject --confidence, 100,000 scores': defineGrowth(1e4, (rows) => [
      'report',
      writeScores(rows),
      ...THRESHOLD,
      '--subject',
      'patient',
      ...CONFIDENCE,
    ]),
    'growth: report --threshold youden --confidence, 1 million scores': defineGrowth(1e5, (rows) => [
      'report',
      writeScores(rows),
      '--threshold',
      'youden',
      ...CONFIDENCE,
    ]),
    'growth: compare with a tested gate, 1 million rows': defineGrowth(1e5, (rows) => [
      'compare',
      ...writePair(writeLabels, rows),
      '--max-drop',
      'f1=0.05',
      ...CONFIDENCE,
    ]),
    'growth: compare --confidence, 1 million scores': defineGrowth(1e5, (rows) => [
      'compare',
      ...writePair(writeScores, rows),
      ...THRESHOLD,
      ...CONFIDENCE,
    ]),
    'growth: compare as HTML, 1 million rows': defineGrowth(1e5, (rows) => [
      'compare',
      ...writePair(writeLabels, rows),
      ...output('html'),
    ]),
    'growth: inspect, 1 million rows': defineGrowth(1e5, (rows) => ['inspect', writeLabels(rows)]),
    'growth: roc --confidence, 1 million scores': defineGrowth(1e5, (rows) => [
      'roc',
      writeScores(rows),
      ...CONFIDENCE,
      ...output('png'),
    ]),
    'growth: pr --confidence, 1 million scores': defineGrowth(1e5, (rows) => [
      'pr',
      writeScores(rows),
      ...CONFIDENCE,
      ...output('png'),
    ]),
    'growth: calibration --confidence, 1 million scores': defineGrowth(1e5, (rows) => [
      'calibration',
      writeScores(rows),
      ...CONFIDENCE,
      ...output('png'),
    ]),
    'growth: decision, 1 million scores': defineGrowth(1e5, (rows) => [
      'decision',
      writeScores(rows),
      ...output('png'),
    ]),
    'growth: metrics --kind forest, 100 groups': defineGrowth(10, (groups) => [
      'metrics',
      writeLabels(50_000, { groups }),
      '--by',
      'site',
      '--kind',
      'forest',
      '--metrics',
      'accuracy',
      ...CONFIDENCE,
      ...output('png'),
    ]),
  };
}
