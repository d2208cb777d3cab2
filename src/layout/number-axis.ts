import { BoundedCache } from '../core/bounded-cache.js';
import { createNumberFormat } from '../core/number-format.js';
import { getEmPixels } from '../text/line.js';
import { type Axis, type Side, TICK_ALIGNMENT } from './axis.js';
import { computeLinearTicks } from './linear-ticks.js';
import { computeLogTicks } from './log-ticks.js';
import { mapToRange, type Scale } from './scale.js';
import { applyMinusSign, type Style } from './style.js';
import { createTextMeasurer } from './text-block.js';
import { formatTickLabels, type TickLabels } from './tick-labels.js';

/** The length of axis that matplotlib allows each label, in ems. */
export const LABEL_SPACING: Record<Side, number> = { bottom: 3, top: 3, left: 2, right: 2 };
/** Those of scikit-learn's DET display, and sparser ones for a short axis. */
const PROBIT_TICKS = [
  [0.001, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99, 0.999],
  [0.01, 0.2, 0.5, 0.8, 0.99],
  [0.01, 0.5, 0.99],
];

type LabeledTicks = TickLabels & { values: number[] };

/** The fitter asks for the same ticks for each frame that it tries. */
const linearTickCache = new BoundedCache<string, LabeledTicks>(64);

function getLinearTickLabels(min: number, max: number, capacity: number): LabeledTicks {
  const key = `${min} ${max} ${Math.floor(capacity)}`;
  const cached = linearTickCache.get(key);
  if (cached) return cached;
  const values = computeLinearTicks(min, max, capacity);
  return linearTickCache.set(key, { values, ...formatTickLabels(values, min, max) });
}

function createTickLabels(scale: Scale, capacity: number): LabeledTicks {
  const [min, max] = scale.domain;
  if (scale.kind === 'probit') {
    const getPosition = mapToRange(scale, 0, capacity);
    const isSpaced = (ticks: number[]): boolean =>
      ticks.every((tick, i) => i === 0 || getPosition(tick) - getPosition(ticks[i - 1]) >= 0.9);
    const values = PROBIT_TICKS.find(isSpaced) ?? PROBIT_TICKS[2];
    return { values, labels: values.map((value) => `${Number((100 * value).toPrecision(3))}%`), offset: '' };
  }
  const logValues = scale.kind === 'log' ? computeLogTicks(min, max, capacity) : [];
  if (logValues.length > 1) return { values: logValues, labels: logValues.map(createNumberFormat('.7g')), offset: '' };
  return getLinearTickLabels(min, max, capacity);
}

/** The ticks of an axis `length` pixels long, and their offset text. */
export function createNumberAxis(
  style: Style,
  scale: Scale,
  side: Side,
  length: number,
  formatLabel: (label: string) => string = String,
): Axis & { offset: string } {
  const { values, labels, offset } = createTickLabels(scale, length / getEmPixels(style.font) / LABEL_SPACING[side]);
  const measure = createTextMeasurer(style.font, TICK_ALIGNMENT[side]);
  const getFraction = mapToRange(scale, 0, 1);
  const ticks = values.flatMap((value, i) => {
    if (!(getFraction(value) >= -1e-10 && getFraction(value) <= 1 + 1e-10)) return [];
    return {
      value,
      label: measure(applyMinusSign(style, formatLabel(labels[i]))),
    };
  });
  return { scale, ticks, offset: applyMinusSign(style, offset) };
}
