import { createScale } from '../../layout/scale.js';
import { type CalibrationCurve, computeCalibrationCurve } from '../../metrics/curves/calibration.js';
import { CALIBRATION_OPTIONS } from '../../metrics/curves/calibration-options.js';
import { sumBy } from '../../metrics/matrix/outcomes.js';
import { getSeriesColor, getSeriesStroke } from '../xy/series-style.js';
import type { Series } from '../xy/xy-plot.js';
import { type CurveFigure, DIAGONAL, listCurveExamples } from './curve-kind.js';
import { defineCurveChart } from './define-curve-chart.js';

/** The fraction of its bin that a bar leaves free on each side. */
const BAR_MARGIN = 0.05;

/** The outline of each bin's share of the samples, over all of `curves`. */
function traceHistogram(curves: readonly CalibrationCurve[], margin: number): { xs: number[]; ys: number[] } {
  const [{ histogram, binEdges }] = curves;
  const counts = histogram.map((_, bin) => sumBy(curves, (curve) => curve.histogram[bin] ?? 0));
  const total = sumBy(counts, (count) => count);
  // A curve that an earlier version saved has no edges.
  const getEdge = (bin: number): number =>
    binEdges ? sumBy(curves, (curve) => curve.binEdges[bin] ?? 1) / curves.length : bin / counts.length;
  const getX = (bin: number, fraction: number): number => getEdge(bin) + fraction * (getEdge(bin + 1) - getEdge(bin));
  return {
    xs: counts.flatMap((_, bin) => [margin, margin, 1 - margin, 1 - margin].map((fraction) => getX(bin, fraction))),
    ys: counts.flatMap((count, bin) =>
      [margin > 0 ? 0 : (counts[bin - 1] ?? 0), count, count, margin > 0 ? 0 : (counts[bin + 1] ?? 0)].map(
        (value) => value / total,
      ),
    ),
  };
}

function createBars(figure: CurveFigure, curves: readonly CalibrationCurve[]): Series {
  const { xs, ys } = traceHistogram(curves, BAR_MARGIN);
  const fill = { color: figure.options.mean ? 0x808080 : getSeriesColor(figure, 0), opacity: 0.25 };
  return { xs, ys, lowerYs: ys.map(() => 0), fill, text: figure.strings.histogram, isAuxiliary: true };
}

export const CALIBRATION_CHART = defineCurveChart<CalibrationCurve>({
  command: { description: 'Draw calibration curves', examples: listCurveExamples('calibration') },
  options: CALIBRATION_OPTIONS,
  computedBy: 'computeCalibrationCurve',
  compute: (source, options: object) => computeCalibrationCurve(source, options),
  acceptsConfidences: true,
  arrayField: 'meanPredicted',
  legendAnchor: { x: 0, y: 1 },
  hasMarkers: true,
  getHeadings(strings, curves) {
    const isTopLabel = curves.every(({ target }) => target === 'top-label');
    const [xLabel, yLabel] = isTopLabel
      ? [strings.meanConfidence, strings.accuracy]
      : [strings.meanProbability, strings.fractionPositive];
    return { title: strings.calibration, xLabel, yLabel };
  },
  getLines: ({ meanPredicted, fractionPositive, fractionPositiveIntervals, ece }) => [
    {
      xs: meanPredicted,
      ys: fractionPositive,
      intervals: fractionPositiveIntervals,
      summary: { name: 'ECE', value: ece },
    },
  ],
  getReferences: (_, strings) => [{ ...DIAGONAL, text: strings.calibrated }],
  /** One histogram stands behind its curve, on the same axis. Several would hide the curves, and get a strip. */
  extendPlot(figure, plot, lines, isSimple) {
    if (isSimple) return { ...plot, series: [...plot.series, createBars(figure, lines[0])] };
    const series = lines.map((curves, i) => {
      const stroke = getSeriesStroke(figure, i, true);
      return { ...traceHistogram(curves, 0), stroke, text: '' };
    });
    const maxShare = Math.ceil(10 * Math.max(...series.flatMap(({ ys }) => ys))) / 10;
    return {
      ...plot,
      strip: {
        yScale: createScale('linear', 0, 1.25 * maxShare),
        yTicks: [0, maxShare],
        yLabel: figure.strings.share,
        series,
      },
    };
  },
});
