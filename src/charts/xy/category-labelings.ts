import {
  createCategoryTicks,
  getMaxNameWidth,
  LONG_LABEL_WIDTH,
  MIN_SPACED_PITCH,
  THINNING_STEPS,
} from '../../layout/category-axis.js';
import { toPixels } from '../../layout/style.js';
import { type Figure, listFontSizes } from '../figure.js';
import type { CategoryLabels } from './xy-axes.js';
import type { Categories, XyChart } from './xy-plot.js';

/** One way to label the categories, and the length of axis in pixels that it needs. */
export interface CategoryLabeling extends CategoryLabels {
  minLength: number;
  isThinned: boolean;
}

/** In ems. */
const WRAP_WIDTHS = [LONG_LABEL_WIDTH, 4 * LONG_LABEL_WIDTH, 8];
/** Thinned labels stay upright if that leaves this many. */
const MIN_UPRIGHT_TICKS = 8;
/** Past this many ems, an axis stops growing, and its labels are thinned. */
export const MAX_AXIS_LENGTH = 170;

function* listAtStep(
  { style }: Figure,
  { axis, names, minBandSize }: Categories,
  points: number,
  step: number,
  hasRowTexts: boolean,
  maxLength: number,
): Generator<CategoryLabeling> {
  const font = { ...style.font, points };
  const em = toPixels(style, points);
  if ((step * maxLength) / names.length < MIN_SPACED_PITCH * em) return;
  const maxWidth = getMaxNameWidth(style.font, names, step) / toPixels(style, style.font.points);
  // Of the widths that wrap nothing, one is enough.
  const unwrappedWidth = WRAP_WIDTHS.find((width) => width >= maxWidth);
  for (const wrapWidth of WRAP_WIDTHS.filter((width) => width < maxWidth || width === unwrappedWidth)) {
    for (const rotation of axis === 'x' ? [0, 45, 90] : [0]) {
      const labels = createCategoryTicks(names, {
        font,
        side: axis === 'x' ? 'bottom' : 'left',
        rotation,
        step,
        wrapWidth,
      });
      const minLength = names.length * Math.max(labels.minBandSize, step === 1 ? minBandSize * em : 0);
      if (minLength <= maxLength)
        yield {
          axis,
          ticks: labels.ticks,
          rowTextFont: hasRowTexts ? font : undefined,
          minLength,
          isThinned: step > 1,
        };
    }
  }
}

/** Best first: labels rotate, then shrink, then lose the texts beside their rows, and last are thinned. */
export function* listCategoryLabelings(
  figure: Figure,
  { plots }: XyChart,
  categories: Categories,
  maxLength: number,
): Generator<CategoryLabeling> {
  const { page, style } = figure;
  const fontSizes = page.constraint === 'none' ? [style.font.points] : listFontSizes(style.font.points);
  if (plots.some(({ rowTexts }) => rowTexts)) {
    for (const points of fontSizes) yield* listAtStep(figure, categories, points, 1, true, maxLength);
  }
  const crowded = { ...categories, minBandSize: 0 };
  for (const points of fontSizes) yield* listAtStep(figure, crowded, points, 1, false, maxLength);
  const thinned = THINNING_STEPS.filter((step) => step < categories.names.length).flatMap((step) =>
    listAtStep(figure, crowded, style.font.points, step, false, maxLength).toArray(),
  );
  const isUpright = ({ ticks }: CategoryLabeling): boolean =>
    ticks[0].label.angle === 0 && ticks.length >= MIN_UPRIGHT_TICKS;
  yield* thinned.toSorted((a, b) => Number(isUpright(b)) - Number(isUpright(a)));
}
