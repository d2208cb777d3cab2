import { msg } from '../../core/message.js';
import { getWidth } from '../../layout/box.js';
import { createCategoryTicks, LONG_LABEL_WIDTH } from '../../layout/category-axis.js';
import { hasCollision } from '../../layout/collisions.js';
import { combineDrawings, type Drawing } from '../../layout/drawing.js';
import { formatEntry, type LegendEntry, MIN_ENTRY_WIDTH } from '../../layout/legend.js';
import type { FitProblem, Labeling, PanelSlot } from '../../layout/panel.js';
import { placeFrame } from '../../layout/subplot.js';
import { runTightLayout } from '../../layout/tight-layout.js';
import type { Box } from '../../scene/scene.js';
import type { ChartPanels } from '../chart.js';
import type { Figure } from '../figure.js';
import { type CategoryLabeling, listCategoryLabelings, MAX_AXIS_LENGTH } from './category-labelings.js';
import { layoutSeries } from './series-marks.js';
import { LEGEND_ANCHORS, type LegendPosition, normalizeLegend, type SeriesOptions } from './series-options.js';
import { layoutXyAxes, splitFrame } from './xy-axes.js';
import {
  ENTRY_WIDTH,
  layoutInnerLegend,
  layoutOuterLegend,
  listLegendSizes,
  listOwnEntries,
  measureOuterLegend,
  type OuterLegend,
} from './xy-legend.js';
import { hasEntry, type XyChart } from './xy-plot.js';

// Of a frame, in ems.
const NATURAL_WIDTH = { lone: 28, several: 22, flat: 36 };
const MIN_SIDE = 8;
const MIN_PANEL_WIDTH = 14;
/** Category labels rotate before the axis grows past this. */
const PREFERRED_AXIS_LENGTH = 50;
/** A legend beside the frame shrinks and wraps before the frame falls under this fraction of its space. */
const MIN_FRAME_FRACTION = 0.55;

class XyProblem implements FitProblem {
  private readonly entries: LegendEntry[][];
  private readonly position: LegendPosition;

  constructor(
    private readonly figure: Figure<SeriesOptions>,
    private readonly chart: XyChart,
    private readonly slots: readonly PanelSlot[],
  ) {
    this.entries = chart.plots.map((plot, i) => listOwnEntries(figure, plot, slots[i]));
    this.position = this.entries.some(({ length }) => length > 0) ? normalizeLegend(figure.options.legend) : 'none';
  }

  layoutTight(): { frame: Box; drawing: Drawing } | undefined {
    const { figure, chart, slots } = this;
    const page = figure.page.box;
    const shorterSide = Math.min(page.x1, page.y1);
    if (!this.mayBeInside || chart.categories) return undefined;
    for (const wrapLength of [Infinity, 0.65 * shorterSide]) {
      const tight = runTightLayout(figure.style, page, (slot) => {
        const frame = placeFrame(page, slot, chart.aspect);
        return { frame, drawing: layoutXyAxes(figure, chart.plots, 0, slots[0], frame, undefined, wrapLength) };
      });
      if (!tight || getWidth(tight.frame) <= 0.4 * shorterSide || hasCollision(tight.drawing.texts, 0)) continue;
      const drawing = this.addSeries(0, tight.frame, tight.drawing, true);
      return drawing && { frame: tight.frame, drawing };
    }
    return undefined;
  }

  *listLabelings(maxFrameWidth: number): Generator<Labeling> {
    const { figure, chart } = this;
    const { page, em } = figure;
    const maxHeight = page.constraint === 'size' ? page.box.y1 : MAX_AXIS_LENGTH * em;
    const { categories } = chart;
    const categoryLabelings = categories
      ? listCategoryLabelings(figure, chart, categories, categories.axis === 'x' ? maxFrameWidth : maxHeight)
      : [undefined];
    // In a stated width, the axes keep all of it.
    const prefersBelow = page.box.y1 >= page.box.x1 || this.slots[0].panelCount > 1 || categories !== undefined;
    const isBelow = this.position === 'below' || (this.position === 'auto' && prefersBelow);
    for (const labels of categoryLabelings) {
      if (this.mayBeInside) yield this.createLabeling(labels, undefined);
      if (!this.mayBeOutside) continue;
      for (const fraction of categories ? [0] : [MIN_FRAME_FRACTION, 0]) {
        for (const points of listLegendSizes(figure)) {
          for (const entryWidth of isBelow ? [ENTRY_WIDTH] : [ENTRY_WIDTH, MIN_ENTRY_WIDTH])
            yield this.createLabeling(labels, { isBelow, points, entryWidth }, fraction * maxFrameWidth);
        }
      }
    }
  }

  getNaturalSize(): { frameWidth: number; labelings: Labeling[] } {
    const { em, style } = this.figure;
    const { categories, aspect } = this.chart;
    const outer = {
      isBelow: this.position === 'below' || (this.position === 'auto' && categories !== undefined),
      points: style.font.points,
      entryWidth: ENTRY_WIDTH,
    };
    const legendSides = this.entries.map((entries) => {
      const { width, height } = measureOuterLegend(this.figure, entries, outer);
      return Math.max(outer.isBelow ? 0 : height, this.position in LEGEND_ANCHORS ? width : 0) + 2 * em;
    });
    const labels = categories && this.selectNaturalLabels();
    const loneWidth = categories?.axis === 'x' ? NATURAL_WIDTH.flat : NATURAL_WIDTH.lone;
    const preferredWidth = labels?.isThinned && aspect < 1 ? PREFERRED_AXIS_LENGTH : loneWidth;
    return {
      frameWidth: Math.max(
        (this.slots[0].panelCount > 1 ? NATURAL_WIDTH.several : preferredWidth) * em,
        ...legendSides,
      ),
      labelings: [
        ...(this.mayBeInside ? [this.createLabeling(labels, undefined)] : []),
        ...(this.position === 'none' ? [] : [this.createLabeling(labels, outer)]),
      ],
    };
  }

  private get mayBeInside(): boolean {
    return this.position !== 'outside' && this.position !== 'below';
  }

  private get mayBeOutside(): boolean {
    return this.position === 'auto' || !this.mayBeInside;
  }

  /** Every name on an axis of the preferred length; else on the shortest axis within the limit; else thinned names. */
  private selectNaturalLabels(): CategoryLabeling {
    const { figure, chart } = this;
    const categories = chart.categories as NonNullable<XyChart['categories']>;
    const listLabels = (length: number): Generator<CategoryLabeling> =>
      listCategoryLabelings(figure, chart, categories, length * figure.em);
    const preferred: CategoryLabeling | undefined = listLabels(
      categories.axis === 'x' ? PREFERRED_AXIS_LENGTH : MAX_AXIS_LENGTH,
    ).next().value;
    if (preferred && !preferred.isThinned) return preferred;
    const [shortest] = listLabels(MAX_AXIS_LENGTH)
      .filter(({ isThinned }) => !isThinned)
      .toArray()
      .sort((a, b) => a.minLength - b.minLength);
    if (shortest ?? preferred) return shortest ?? preferred;
    // Labels of very many lines fit no thinning, and so set the length after all.
    const { axis, names } = categories;
    const style = {
      font: figure.style.font,
      side: axis === 'x' ? 'bottom' : 'left',
      rotation: 0,
      step: 1,
      wrapWidth: LONG_LABEL_WIDTH,
    } as const;
    const { ticks, minBandSize } = createCategoryTicks(names, style);
    return { axis, ticks, rowTextFont: undefined, minLength: minBandSize * names.length, isThinned: false };
  }

  private createLabeling(labels: CategoryLabeling | undefined, outer: OuterLegend | undefined, minWidth = 0): Labeling {
    const { figure, chart, slots, entries } = this;
    const minSide = MIN_SIDE * figure.em;
    const legendHeight =
      outer && !outer.isBelow ? Math.max(...entries.map((own) => measureOuterLegend(figure, own, outer).height)) : 0;
    const minFrameHeight = Math.max(minSide, legendHeight, labels?.axis === 'y' ? labels.minLength : 0);
    return {
      minFrameWidth: Math.max(
        minSide,
        minWidth,
        labels?.axis === 'x' ? labels.minLength : 0,
        labels ? 0 : legendHeight / chart.aspect,
      ),
      minFrameHeight: labels ? minFrameHeight : 0,
      isThinned: labels?.isThinned ?? false,
      layoutPanel(index, frame) {
        const axes = layoutXyAxes(figure, chart.plots, index, slots[index], frame, labels);
        if (!outer || entries[index].length === 0) return axes;
        return combineDrawings([axes, layoutOuterLegend(figure, entries[index], outer, frame, axes.bounds)]);
      },
      completePanel: (index, frame, drawing) => this.addSeries(index, frame, drawing, !outer),
    };
  }

  /** Undefined if an inner legend finds no position. */
  private addSeries(index: number, frame: Box, axes: Drawing, hasInnerLegend: boolean): Drawing | undefined {
    const { figure, chart } = this;
    const plot = chart.plots[index];
    const { main, strip } = splitFrame(plot, frame);
    const series = layoutSeries(figure, plot, main, chart.categories?.axis === 'y');
    const parts = [series.drawing, axes];
    if (strip) parts.unshift(layoutSeries(figure, { ...plot, ...plot.strip }, strip, false).drawing);
    if (!hasInnerLegend || this.entries[index].length === 0) return combineDrawings(parts);
    const legend = layoutInnerLegend(figure, this.entries[index], plot.legendAnchor, main, series);
    return legend && combineDrawings([...parts, legend]);
  }
}

/** Each panel's axes and legend entries, for a screen reader. */
export function describePlots({ plots }: XyChart): string {
  const describeEntries = ({ series }: XyChart['plots'][number]): string =>
    series.filter(hasEntry).map(formatEntry).join('; ');
  return plots
    .map(
      (plot) => `${plot.title ? `${plot.title}: ` : ''}x: ${plot.xLabel}; y: ${plot.yLabel}. ${describeEntries(plot)}.`,
    )
    .join(' ');
}

export function createXyPanels(figure: Figure<SeriesOptions>, chart: XyChart): ChartPanels {
  const { categories, plots } = chart;
  const mayShareLegend = ['auto', 'outside', 'below'].includes(normalizeLegend(figure.options.legend));
  return {
    panels: plots.map(({ title, series }) => ({ title, legend: mayShareLegend ? series.filter(hasEntry) : undefined })),
    aspect: chart.aspect,
    isFlexible: categories !== undefined,
    minPanelWidth: categories ? 2 * MIN_PANEL_WIDTH : MIN_PANEL_WIDTH,
    subject: categories ? `${categories.names.length} categories with these labels` : 'the curves with their legend',
    createProblem: (slots) => new XyProblem(figure, chart, slots),
    createContent({ isThinned, getUnconstrained }) {
      if (!isThinned) return { notices: [] };
      const natural = getUnconstrained();
      const remedy =
        natural?.isThinned === false ? msg`${natural.suggestion} would hold them` : 'draw fewer classes or groups';
      return { notices: [msg`some tick labels were left out; ${remedy}`] };
    },
  };
}
