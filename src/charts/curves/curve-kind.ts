import type { OptionSchema } from '../../core/options.js';
import type { Steps } from '../../core/steps.js';
import type { Label } from '../../labels/label.js';
import { createScale, type Scale } from '../../layout/scale.js';
import { isRun, type ScoreSource } from '../../metrics/curves/curve-input.js';
import type { CurvePoints } from '../../metrics/curves/mean-curve.js';
import type { CurveDetails, OperatingPoint } from '../../metrics/curves/one-vs-rest.js';
import { getRunScores } from '../../metrics/run-access.js';
import type { Point } from '../../scene/scene.js';
import type { Interval } from '../../stats/intervals.js';
import type { ChartDefinition } from '../chart.js';
import type { AxisLabels, Figure } from '../figure.js';
import type { LocaleStrings } from '../locale-strings.js';
import type { Series, XyPlot } from '../xy/xy-plot.js';
import type { CurveFigureOptions } from './curve-options.js';

export type CurveFigure = Figure<CurveFigureOptions>;

/** What any curve may have. An average has no best threshold. */
export type AnyCurve = Partial<CurveDetails>;

export interface PerClassResult<Curve> {
  classes: (Curve & { label: Label })[];
  macro?: Curve;
  micro: Curve;
}

/** One line of a curve. */
export interface CurveLine extends CurvePoints {
  /** Set if a curve has several lines. */
  name?: string;
  /** The number that the legend gives for it. */
  summary?: { name: string; value: number; interval?: Interval | null | undefined };
  /** Error bars, one for each point. */
  intervals?: readonly Interval[] | undefined;
}

/** What tells one chart of curves from another. */
export interface CurveKind<Curve> {
  command: NonNullable<ChartDefinition<never, never>['command']>;
  /** Those that it has besides the options of all curves. */
  options: OptionSchema;
  /** The name of the call that computes such a curve. */
  computedBy: string;
  compute(source: ScoreSource, options: never): Curve | PerClassResult<Curve> | Steps<Curve | PerClassResult<Curve>>;
  /** Whether the confidence of the predicted class may replace scores. */
  acceptsConfidences?: boolean;
  /** A field that every such curve has as an array. */
  arrayField: keyof Curve & string;
  legendAnchor: Point;
  hasMarkers?: boolean;
  getHeadings(strings: LocaleStrings, curves: readonly Curve[]): AxisLabels & { title: string };
  /** The legend entry of a curve that has no name, where no summary such as the AUC identifies it. */
  getDefaultName?(strings: LocaleStrings): string;
  getLines(curve: Curve, strings: LocaleStrings): CurveLine[];
  /** Where a threshold lies on the last line. */
  locate?(point: OperatingPoint): Point;
  /** Default: linear from 0 to 1. */
  getScales?(curves: readonly Curve[]): [x: Scale, y: Scale];
  /** The lines that these curves are judged against, such as that of chance. */
  getReferences?(curves: readonly Curve[], strings: LocaleStrings): Pick<Series, 'xs' | 'ys' | 'text'>[];
  /**
   * Adds to a finished plot.
   * @param lines The curves that each line stands for: one, or with `mean` several.
   * @param isSimple Whether every panel has one line.
   */
  extendPlot?(figure: CurveFigure, plot: XyPlot, lines: readonly (readonly Curve[])[], isSimple: boolean): XyPlot;
}

/** As in scikit-learn's displays: a curve along an edge stays clear of the spine. */
export const UNIT_SCALE = createScale('linear', -0.01, 1.01);
export const DIAGONAL = { xs: [0, 1], ys: [0, 1] };

/** For fewer samples, sorting them is faster than building the bins of a compact curve. */
const MIN_COMPACT_SAMPLES = 50_000;

/** A compact curve draws the same line. Undefined leaves the choice to the curve call. */
export function prefersCompact(source: ScoreSource): true | undefined {
  const scores = isRun(source) ? getRunScores(source) : source;
  const { length = 0 } = (scores?.yTrue ?? {}) as { length?: number };
  return length >= MIN_COMPACT_SAMPLES || scores?.yScore instanceof Map || undefined;
}

export function listCurveExamples(name: string): string[] {
  return [
    `scores.csv -o ${name}.png --positive spam`,
    `forest.csv network.csv -o ${name}.pdf --confidence 0.95`,
    `folds.csv --by fold --mean -o ${name}.svg`,
  ];
}
