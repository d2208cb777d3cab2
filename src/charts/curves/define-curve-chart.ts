import { createInputError, createOptionError, emitWarning } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { msg, referToOption } from '../../core/message.js';
import { type OptionSchema, pickOptions } from '../../core/options.js';
import type { Steps } from '../../core/steps.js';
import { isList } from '../../core/tensor.js';
import { isRun, isScoreSource, type ScoreSource } from '../../metrics/curves/curve-input.js';
import { runAsPart } from '../../metrics/report/run-as-part.js';
import type { ChartDefinition } from '../chart.js';
import { type Group, groupForMean, listInputGroups, orderGroups } from '../chart-input.js';
import { checkPanelCount, resolveAxisLabels } from '../figure.js';
import { applyLimits, checkSeriesCount, getReferenceStroke } from '../xy/series-style.js';
import { STRIP_ASPECT } from '../xy/xy-axes.js';
import { createXyPanels, describePlots } from '../xy/xy-panels.js';
import type { Series, XyPlot } from '../xy/xy-plot.js';
import { type AnyCurve, type CurveFigure, type CurveKind, type PerClassResult, UNIT_SCALE } from './curve-kind.js';
import { CURVE_OPTIONS, type CurveFigureOptions, type CurveInput } from './curve-options.js';
import { createCurveSeries, createKeySeries, createPerClassSeries, selectClasses } from './curve-series.js';
import { createMeanSeries } from './mean-series.js';

type Result<Curve> = Curve | PerClassResult<Curve>;

/** The lines of one panel. Each stands for one result, or with `mean` for several. */
interface CurvePanel<Curve> {
  title: string;
  lines: { name: string; results: Result<Curve>[] }[];
}

function isPerClass<Curve>(result: Result<Curve>): result is PerClassResult<Curve> {
  return Array.isArray((result as PerClassResult<Curve> | undefined)?.classes) && 'micro' in (result as object);
}

function getPooledCurve<Curve>(result: Result<Curve>): Curve {
  return isPerClass(result) ? result.micro : result;
}

function getSummaryCurve<Curve>(result: Result<Curve>): Curve {
  return isPerClass(result) ? (result.macro ?? result.micro) : result;
}

/** A curve that is already computed cannot take an option of the computation, unless it was computed with it. */
function checkComputedCurve<Curve extends AnyCurve>(
  kind: CurveKind<Curve>,
  curve: Curve,
  computationOptions: object,
): void {
  const applied: Record<string, unknown> = {
    confidence: curve.confidence,
    best: curve.best?.by,
    threshold: curve.operatingPoint?.threshold,
  };
  for (const [name, value] of Object.entries(computationOptions)) {
    if (name === 'onWarning' || applied[name] === value) continue;
    throw createOptionError(
      msg`${referToOption(name)} needs the scores; pass them in place of the curve, or give the option to ${kind.computedBy}`,
    );
  }
}

/** A mean curve has its own band and no best threshold. A configuration file may set those for other commands. */
function selectComputationOptions(options: CurveFigureOptions, schema: OptionSchema): Record<string, unknown> {
  const entries = Object.entries(pickOptions<Record<string, unknown>>(options, schema));
  const isUnused = ([name]: [string, unknown]): boolean =>
    options.mean === true && ['confidence', 'best', 'markBest'].includes(name);
  for (const [name, value] of entries.filter(isUnused))
    if (value !== false)
      emitWarning(options, msg`${referToOption(name)} is not applied with {mean}, which draws a standard deviation`);
  return Object.fromEntries(entries.filter((entry) => !isUnused(entry) && entry[0] !== 'markBest'));
}

function* computeGroups<Curve extends AnyCurve>(
  { options }: CurveFigure,
  kind: CurveKind<Curve>,
  input: unknown,
): Steps<Group<Result<Curve>>[]> {
  const isCurve = (value: unknown): boolean => isList((value as Curve | undefined)?.[kind.arrayField]);
  const isValue = (value: unknown): value is Result<Curve> | ScoreSource =>
    isCurve(value) || (isPerClass(value) && isCurve(value.micro)) || isScoreSource(value);
  const groups = listInputGroups(input, isValue);
  if (!groups)
    throw createInputError(
      `${quoteValue(input)} is not a curve; pass scores, a run, what ${kind.computedBy} gives, or several of those by name`,
    );
  const stated = selectComputationOptions(options, kind.options);
  const results: Group<Result<Curve>>[] = [];
  for (const group of orderGroups(groups, options.groupOrder)) {
    const part = { completed: results.length, total: groups.length, name: group.name };
    yield part;
    const { value } = group;
    if (!isScoreSource(value)) {
      checkComputedCurve(kind, getPooledCurve(value), stated);
      results.push({ ...group, value });
      continue;
    }
    // A run has the threshold that its criterion selected, possibly on validation data.
    const selected =
      typeof stated.threshold === 'string' && isRun(value) && value.threshold !== undefined
        ? { threshold: value.threshold }
        : {};
    const result = kind.compute(value, { ...stated, ...selected, onWarning: options.onWarning } as never);
    results.push({ ...group, value: Symbol.iterator in result ? yield* runAsPart(result, part) : result });
  }
  return results;
}

/** One panel; or with `columns`, one for each slice, model or class. */
function splitPanels<Curve>(figure: CurveFigure, groups: readonly Group<Result<Curve>>[]): CurvePanel<Curve>[] {
  const { mean, columns } = figure.options;
  const lines = mean
    ? groupForMean(groups).map(({ name, value }) => ({ name, results: value.map((group) => group.value) }))
    : groups.map(({ name, value }) => ({ name, results: [value] }));
  if (columns === undefined) return [{ title: '', lines }];
  const [{ value: first }] = groups;
  if (groups.length === 1 && isPerClass(first))
    return selectClasses(figure, first).map(({ curve, name }) => ({
      title: name,
      lines: [{ name: '', results: [curve] }],
    }));
  if (mean || groups.every(({ slice, name }) => slice === undefined || slice === name))
    return lines.map(({ name, results }) => ({ title: name, lines: [{ name: '', results }] }));
  return [...Map.groupBy(groups, ({ slice }) => slice ?? '')].map(([title, members]) => ({
    title,
    lines: members.map(({ model, value }) => ({ name: model, results: [value] })),
  }));
}

function createPanelSeries<Curve extends AnyCurve>(
  figure: CurveFigure,
  kind: CurveKind<Curve>,
  { lines }: CurvePanel<Curve>,
  xScale: XyPlot['xScale'],
): Series[] {
  const { options, strings } = figure;
  checkSeriesCount(lines.length);
  return lines.flatMap(({ name, results }, i) => {
    const [result] = results;
    if (options.mean)
      return createMeanSeries(figure, kind, results.map(getSummaryCurve), xScale, name, i, lines.length);
    if (!isPerClass(result)) return createCurveSeries(figure, kind, result, name, i, lines.length);
    if (!name) return createPerClassSeries(figure, kind, result);
    const average = (result.macro ? strings.macro : strings.micro).toLowerCase();
    return createCurveSeries(figure, kind, getSummaryCurve(result), `${name}, ${average}`, i, lines.length);
  });
}

export function defineCurveChart<Curve extends AnyCurve>(
  kind: CurveKind<Curve>,
): ChartDefinition<CurveInput<Curve>, CurveFigureOptions> {
  return {
    options: { ...kind.options, ...CURVE_OPTIONS } as ChartDefinition<never, CurveFigureOptions>['options'],
    input: { kind: 'runs', needs: kind.acceptsConfidences ? 'confidences' : 'scores' },
    command: kind.command,
    *createPanels(figure, input) {
      const { options, strings } = figure;
      const groups = yield* computeGroups(figure, kind, input);
      if (options.labels && !groups.some(({ value }) => isPerClass(value)))
        throw createOptionError(msg`{labels} selects among per-class curves, and the input has one curve; omit it`);
      const panels = splitPanels(figure, groups);
      checkPanelCount(panels.length);
      const allCurves = groups.map(({ value }) => getPooledCurve(value));
      const [xScale, yScale] = kind.getScales?.(allCurves) ?? [UNIT_SCALE, UNIT_SCALE];
      const { title, ...axisLabels } = kind.getHeadings(strings, allCurves);
      const isSimple = panels.every(({ lines }) => lines.length === 1);
      const plots = panels.map((panel): XyPlot => {
        const curvesByLine = panel.lines.map(({ results }) => results.map(getPooledCurve));
        const series = createPanelSeries(figure, kind, panel, xScale);
        const references = (
          options.chance === false ? [] : (kind.getReferences?.(curvesByLine.flat(), strings) ?? [])
        ).map((line, i) => ({
          ...line,
          stroke: getReferenceStroke(figure, i),
          isAuxiliary: true,
          isBackground: true,
        }));
        const plot = {
          ...resolveAxisLabels(figure, axisLabels),
          title: panel.title,
          xScale: applyLimits(xScale, options.xLim, 'xLim'),
          yScale: applyLimits(yScale, options.yLim, 'yLim'),
          series: [
            ...series,
            ...references,
            ...createKeySeries(figure, series, options.mean ? {} : curvesByLine[0][0]),
          ],
          legendAnchor: kind.legendAnchor,
        };
        return kind.extendPlot?.(figure, plot, curvesByLine, isSimple) ?? plot;
      });
      const chart = { plots, aspect: plots[0].strip ? STRIP_ASPECT : 1 };
      return { groups: [createXyPanels(figure, chart)], name: title, title, description: describePlots(chart) };
    },
  };
}
