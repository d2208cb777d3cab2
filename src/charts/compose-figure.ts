import { ConfmatError, emitWarning } from '../core/diagnostics.js';
import { type MessageText, msg } from '../core/message.js';
import { type Arrangement, arrangePanels } from '../layout/arrange-panels.js';
import { createBox, getHeight, getWidth, padBox, unionBoxes } from '../layout/box.js';
import { getInkBounds } from '../layout/collisions.js';
import type { Drawing } from '../layout/drawing.js';
import { type FigureLayout, fitFigure, fitNatural, roundOutward } from '../layout/fit.js';
import { toPixels } from '../layout/style.js';
import { addText } from '../layout/text-block.js';
import type { Box, Mark, Scene } from '../scene/scene.js';
import type { ChartContent, ChartPanels, PanelContent } from './chart.js';
import { checkPanelCount, checkPixelCount, type Figure } from './figure.js';

/** A chart's content, with the `title` option that it was given. */
export interface TitledChart {
  content: ChartContent;
  title: string | undefined;
}

/** Around a cropped figure, in points, for the parts of letters that reach past their advance. */
const CROP_PADDING = 2;
const LETTERS = 'abcdefghijklmnopqrstuvwxyz';

function countPanels(groups: readonly ChartPanels[]): number {
  return groups.reduce((count, { panels }) => count + panels.length, 0);
}

function isLonePanel({ groups }: ChartContent): boolean {
  return countPanels(groups) === 1 && groups[0].panels[0].title === '';
}

/** The full title of every panel, with its letter. */
function listPanelTitles(charts: readonly TitledChart[]): string[] {
  const titles = charts.flatMap(({ content, title }) => {
    if (isLonePanel(content)) return [title ?? content.title];
    return content.groups.flatMap(({ panels }) =>
      panels.map((panel) => [title, panel.title].filter(Boolean).join(': ')),
    );
  });
  const isLettered =
    titles.length > 1 &&
    titles.length <= LETTERS.length &&
    (charts.length > 1 || charts[0].content.isLettered !== false);
  return isLettered ? titles.map((title, i) => `(${LETTERS[i]}) ${title}`.trim()) : titles;
}

function setTitles(groups: readonly ChartPanels[], titles: readonly string[]): ChartPanels[] {
  let index = 0;
  return groups.map((group) => ({
    ...group,
    panels: group.panels.map((panel) => ({ ...panel, title: titles[index++] })),
  }));
}

/** The preferred number of columns; in a stated width or size, smaller ones follow. */
function listColumnCounts({ options, page, em }: Figure, groups: readonly ChartPanels[]): number[] {
  const panelCount = countPanels(groups);
  if (options.columns) return [Math.min(options.columns, panelCount)];
  const preferred = panelCount <= 3 ? panelCount : Math.ceil(Math.sqrt(panelCount));
  if (page.constraint === 'none') return [preferred];
  const panelWidth = Math.max(...groups.map(({ minPanelWidth }) => minPanelWidth)) * em;
  const counts = [
    page.constraint === 'size' ? preferred : Math.max(1, Math.min(preferred, Math.floor(page.box.x1 / panelWidth))),
  ];
  for (let count = counts[0]; count > 1; counts.push(count)) count = Math.ceil(count / 2);
  return counts;
}

/** The stated `size` or `width`, with a value that is sure to hold a view. */
function suggestSize({ style, page, em }: Figure, view: Box): MessageText {
  const [width, height] = [getWidth(view), getHeight(view)].map(
    (pixels) => Math.ceil(((pixels + 4 + em) / style.font.dpi) * 10) / 10,
  );
  return page.constraint === 'width' ? msg`{width} ${width}` : msg`{size} ${width}x${height}`;
}

/** The first arrangement that keeps every tick label, or else the first that fits. Throws with a size that works. */
function fitPanels(
  figure: Figure,
  groups: readonly ChartPanels[],
  title: string,
): { arrangement: Arrangement; layout: FigureLayout } {
  const { style, page, options } = figure;
  const columnCounts = listColumnCounts(figure, groups);
  let first: { arrangement: Arrangement; layout: FigureLayout } | undefined;
  for (const columnCount of columnCounts) {
    const arrangement = arrangePanels(groups, columnCount, title);
    const layout = fitFigure(style, page, arrangement);
    if (layout?.groups.every(({ isThinned }) => !isThinned)) return { arrangement, layout };
    first ??= layout && { arrangement, layout };
  }
  if (first) return first;
  const stated = options.size ? msg`{size} ${options.size.join('x')}` : msg`{width} ${options.width}`;
  const suggestion = suggestSize(figure, fitNatural(style, arrangePanels(groups, columnCounts[0], title)).view);
  const subject = groups.length > 1 ? `these ${countPanels(groups)} panels` : groups[0].subject;
  throw new ConfmatError(
    'DOES_NOT_FIT',
    msg`${stated} cannot hold ${subject}; ${suggestion} would, or leave it out, or lower {fontSize}`,
  );
}

function getMarkBounds(mark: Drawing['marks'][number]): Box {
  if ('box' in mark) return mark.box;
  if (mark.kind === 'group') return mark.clip;
  if (mark.kind === 'path') return unionBoxes(mark.points.map(({ x, y }) => createBox(x, y, 0, 0)));
  return mark.kind === 'rule'
    ? createBox(mark.x + mark.dx, mark.y + mark.dy, 0, 0)
    : padBox(createBox(mark.x, mark.y, 0, 0), mark.size / 2);
}

function cropView({ style, page }: Figure, { view, drawing, groups }: FigureLayout): Box {
  const frames = groups.flatMap((group) => group.frames);
  const ink = unionBoxes([...frames, ...drawing.marks.map(getMarkBounds), ...drawing.texts.map(getInkBounds)]);
  const cropped = roundOutward(padBox(ink, toPixels(style, CROP_PADDING)));
  return page.constraint === 'width' ? { ...cropped, x0: view.x0, x1: view.x1 } : cropped;
}

function createContents(
  figure: Figure,
  groups: readonly ChartPanels[],
  arrangement: Arrangement,
  layout: FigureLayout,
): PanelContent[] {
  let natural: FigureLayout | undefined;
  return groups.map((group, g) =>
    group.createContent({
      ...layout.groups[g],
      getUnconstrained() {
        if (figure.page.constraint === 'none') return undefined;
        natural ??= fitNatural(figure.style, arrangement);
        return { ...natural.groups[g], suggestion: suggestSize(figure, natural.view) };
      },
    }),
  );
}

/**
 * Fits the panels of any charts into one figure.
 * @param title Above all the panels.
 */
export function composeFigure(figure: Figure, charts: readonly TitledChart[], title: string): Scene {
  const { options, style } = figure;
  let groups = charts.flatMap(({ content }) => content.groups);
  checkPanelCount(countPanels(groups));
  const titles = listPanelTitles(charts);
  let fitted = fitPanels(figure, setTitles(groups, titles), title);
  const revisions = groups.map((group, g) => group.revise?.(fitted.layout.groups[g].frames));
  if (revisions.some(Boolean)) {
    groups = groups.map((group, g) => revisions[g] ?? group);
    fitted = fitPanels(figure, setTitles(groups, titles), title);
  }
  const { arrangement, layout } = fitted;
  const reduction = groups.find((group) => group.reduction)?.reduction;
  checkPixelCount(
    getWidth(layout.view),
    getHeight(layout.view),
    reduction ? msg`lower {dpi}, or ${reduction}` : msg`lower {dpi}`,
  );

  const contents = createContents(figure, groups, arrangement, layout);
  for (const notice of contents.flatMap(({ notices }) => notices)) emitWarning(options, notice);
  const marks: Mark[] = [...contents.flatMap(({ underlay = [] }) => underlay), ...layout.drawing.marks];
  for (const text of layout.drawing.texts) addText(marks, text, text.color ?? style.foreground);
  const descriptions = charts.map(({ content }) =>
    charts.length > 1 ? `${content.name}. ${content.description}` : content.description,
  );
  return {
    marks: marks.concat(...contents.map(({ overlay = [] }) => overlay)),
    view: options.crop ? cropView(figure, layout) : layout.view,
    dpi: style.font.dpi,
    background: options.transparent ? undefined : style.background,
    title: title || charts.map((chart) => chart.title || chart.content.name).join('; '),
    description: descriptions.join(' '),
  };
}

/** A figure of one chart, whose `title` is that of its lone panel, or else stands above all its panels. */
export function composeChart(figure: Figure, content: ChartContent): Scene {
  const { title } = figure.options;
  if (isLonePanel(content)) return composeFigure(figure, [{ content, title }], '');
  return composeFigure(figure, [{ content, title: undefined }], title ?? '');
}
