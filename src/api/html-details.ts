import { ConfmatError } from '../core/diagnostics.js';
import type { Names } from '../labels/names.js';
import type { ScoredSamples } from '../metrics/curves/binary-problem.js';
import { computeCalibrationCurve } from '../metrics/curves/calibration.js';
import { precisionRecallCurve } from '../metrics/curves/precision-recall.js';
import { rocCurve } from '../metrics/curves/roc.js';
import type { Run, Samples } from '../metrics/run.js';
import { writeHtmlMatrix } from '../report/html-matrix.js';
import { describeRows } from '../report/sample-rows.js';
import { escapeHtml, writeHtmlTable } from '../report/writers/html.js';
import { describeChange, findChangedSamples } from './error-rows.js';
import {
  renderCalibrationCurve,
  renderComparison,
  renderConfusionMatrix,
  renderPrecisionRecallCurve,
  renderRocCurve,
} from './figures.js';

interface DetailOptions {
  names?: Names;
  show?: readonly string[];
}

const MAX_CHANGED_ROWS = 200;
const MAX_PANELS = 12;
const MAX_PANEL_CLASSES = 20;
const QUIET = { onWarning: (): void => {} };

/** A figure that does not apply, such as the calibration of logits, leaves its reason in its place. */
async function embedFigure(description: string, render: () => Promise<Buffer>): Promise<string> {
  try {
    return `<img alt="${description}" src="data:image/png;base64,${(await render()).toString('base64')}">\n`;
  } catch (error) {
    if (!(error instanceof ConfmatError)) throw error;
    return `<p>${description}: not drawn, as ${escapeHtml(error.message)}</p>\n`;
  }
}

async function writeCurves(runs: ReadonlyMap<string, Run>, names: Names | undefined): Promise<string> {
  const scored = [...runs].filter(([, run]) => run.scores);
  const confident = [...runs].filter(([, run]) => run.scores ?? run.samples?.predScore);
  const computeEach = <Curve>(entries: [string, Run][], compute: (run: Run) => Curve): Curve | Map<string, Curve> =>
    runs.size === 1 ? compute(entries[0][1]) : new Map(entries.map(([name, run]) => [name, compute(run)]));
  const getInput = (run: Run): ScoredSamples => ({ ...(run.scores as ScoredSamples), ...{ compact: true, ...QUIET } });
  const options = { ...QUIET, names: scored[0]?.[1].scores?.yScore instanceof Map ? names : undefined };
  const figures = await Promise.all([
    scored.length > 0 &&
      embedFigure('ROC curves', () =>
        renderRocCurve(
          computeEach(scored, (run) => rocCurve(getInput(run))),
          options,
        ),
      ),
    scored.length > 0 &&
      embedFigure('Precision-recall curves', () =>
        renderPrecisionRecallCurve(
          computeEach(scored, (run) => precisionRecallCurve(getInput(run))),
          options,
        ),
      ),
    confident.length > 0 &&
      embedFigure('Calibration', () =>
        renderCalibrationCurve(
          computeEach(confident, (run) => computeCalibrationCurve(run.scores ?? (run.samples as Samples))),
          QUIET,
        ),
      ),
  ]);
  return confident.length > 0 ? `<h2>Scores</h2>${figures.filter(Boolean).join('')}` : '';
}

/** The matrix of the whole run, a panel for each group, and the curves. */
export async function writeReportDetails(
  groups: ReadonlyMap<string, Run>,
  whole: Run | undefined,
  options: DetailOptions,
): Promise<string> {
  const { names } = options;
  const matrices = new Map(groups.entries().map(([name, { matrix }]) => [name, matrix]));
  const classCount = Math.max(...matrices.values().map(({ labels }) => labels.length));
  const hasPanels = groups.size > 1 && groups.size <= MAX_PANELS && classCount <= MAX_PANEL_CLASSES;
  const figure = hasPanels ? matrices : whole?.matrix;
  return [
    whole ? await writeHtmlMatrix(whole, options) : '',
    figure
      ? await embedFigure('Confusion matrix by row rate', () =>
          renderConfusionMatrix(figure, { ...QUIET, names, normalize: 'true' }),
        )
      : '',
    await writeCurves(whole ? new Map([['', whole]]) : groups, names),
  ].join('');
}

/** The figure of the change, the rows that changed, and the new run's matrix. */
export async function writeComparisonDetails(
  base: Run,
  next: Run,
  options: DetailOptions & { unpaired?: boolean },
): Promise<string> {
  const { names, show, unpaired } = options;
  const changed = unpaired ? undefined : findChangedSamples(base, next);
  const samples = [...(changed?.keys() ?? [])]
    .sort((a, b) => describeChange(next, a).localeCompare(describeChange(next, b)))
    .slice(0, MAX_CHANGED_ROWS);
  const { header, rowBySample } = await describeRows(next, samples, show);
  const rows = samples.map((sample) => [
    describeChange(next, sample),
    ...(rowBySample.get(sample) as string[]).toSpliced(
      2,
      0,
      String(base.samples?.yPred[changed?.get(sample) as number] ?? '(invalid)'),
    ),
  ]);
  const table = {
    header: ['change', ...header.toSpliced(2, 0, 'base prediction')],
    textColumns: header.length + 2,
    sections: [{ rows }],
  };
  return [
    '<h2>What changed</h2>',
    await embedFigure('Both runs and their change', () =>
      renderComparison(base.matrix, next.matrix, { ...QUIET, names }),
    ),
    rows.length > 0
      ? `<p>${rows.length} of the ${changed?.size} rows that are newly broken or fixed:</p>${writeHtmlTable(table)}`
      : '',
    await writeHtmlMatrix(next, options),
    await writeCurves(new Map(Object.entries({ base, new: next })), names),
  ].join('');
}
