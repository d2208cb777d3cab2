import { addErrorLocation, createInputError, emitWarning } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { createRuleLookup, listLabelMapEntries } from '../../labels/class-rules.js';
import { toLabelKey } from '../../labels/raw-label.js';
import { addErrorPosition } from '../error-position.js';
import type { TaskOptions } from '../task.js';
import type { SampleSink, UnitMatcher } from '../unit-matcher.js';
import { countPixelPairs } from './count-pixels.js';
import { describePixel, LazyMask, type Mask, toMask } from './mask.js';

const HEX_COLOR = /^#([\da-f]{6})$/i;
const CHANNEL_COLOR = /^(?:rgb)?[([]?(\d{1,3})[, ]+(\d{1,3})[, ]+(\d{1,3})[)\]]?$/;
/** Marks unlabelled pixels in Pascal VOC and Cityscapes, and the foreground in many binary masks. */
const VOID_VALUE = 255;
const GREY_FACTOR = 0x010101;
/** More predicted values than this that no true mask has suggest probabilities. */
const MAX_UNSHARED_VALUES = 20;

/** `#804080`, `128,64,128` or `128 64 128` as a 24-bit integer. */
function parseColor(text: string): number | undefined {
  const hex = HEX_COLOR.exec(text)?.[1];
  if (hex) return Number.parseInt(hex, 16);
  const channels = CHANNEL_COLOR.exec(text)?.slice(1).map(Number);
  return channels?.every((channel) => channel < 256)
    ? (channels[0] << 16) | (channels[1] << 8) | channels[2]
    : undefined;
}

function readMask(cell: unknown, side: string): Mask {
  try {
    return toMask(cell);
  } catch (error) {
    throw cell instanceof LazyMask ? error : addErrorPosition(error, `the ${side} mask`);
  }
}

/** Counts the pixels of two masks by pair of values. */
export class MaskMatcher implements UnitMatcher {
  /** The entry of `labelMap` or `ignore` that gives each colour. */
  private readonly colorLabels = new Map<number, string>();
  /** The keys and values of `labelMap`. */
  private readonly mappedKeys: Set<string>;
  private readonly mapsColors: boolean;
  /** The grey values or indices that occur. They are unused where `labelMap` has colours. */
  private readonly trueValues = new Set<number>();
  private readonly predictedValues = new Set<number>();

  constructor(private readonly options: TaskOptions) {
    const { labelMap, ignore } = options;
    const entries = listLabelMapEntries(labelMap);
    for (const text of [...entries.map(([from]) => from), ...[ignore ?? []].flat()].map(String)) {
      const color = parseColor(text.trim());
      if (color !== undefined) this.colorLabels.set(color, text);
    }
    this.mapsColors = this.colorLabels.size > 0;
    this.mappedKeys = new Set(entries.flat().map(toLabelKey));
  }

  matchRow(trueCell: unknown, predictedCell: unknown, sink: SampleSink): void {
    const truth = readMask(trueCell, 'true');
    const predicted = readMask(predictedCell, 'predicted');
    if (truth.width !== predicted.width || truth.height !== predicted.height) {
      const trueName = trueCell instanceof LazyMask ? trueCell.name : 'the true mask';
      throw createInputError(
        `the predicted mask is ${predicted.width} × ${predicted.height} pixels, and ${trueName} is ${truth.width} × ${truth.height}; resize the prediction with nearest-neighbour interpolation`,
      );
    }
    countPixelPairs(truth.values, predicted.values, (trueValue, predictedValue, count) => {
      this.trueValues.add(truth.isColor ? trueValue / GREY_FACTOR : trueValue);
      this.predictedValues.add(predicted.isColor ? predictedValue / GREY_FACTOR : predictedValue);
      sink.add(
        this.getLabel(trueValue, truth, trueCell),
        this.getLabel(predictedValue, predicted, predictedCell),
        count,
      );
    });
  }

  finish(): void {
    const { options, trueValues, predictedValues } = this;
    if (this.mapsColors || options.labels) return;
    const { isIgnored } = createRuleLookup(options);
    const listUnshared = (values: Set<number>, others: Set<number>): number[] =>
      [...values.difference(others)].filter((value) => !this.mappedKeys.has(String(value)) && !isIgnored(value));
    if (listUnshared(trueValues, predictedValues).includes(VOID_VALUE)) {
      emitWarning(
        options,
        msg`the value 255 is in the true masks and is never predicted; set {ignore} to 255 if it marks unlabelled pixels, or give its class in {labelMap}`,
      );
    }
    const onlyPredicted = options.countInvalid ? [] : listUnshared(predictedValues, trueValues);
    if (onlyPredicted.length > Math.max(MAX_UNSHARED_VALUES, trueValues.size)) {
      emitWarning(
        options,
        `${onlyPredicted.length} predicted values are in no true mask; check that the masks hold classes, not probabilities, and were not interpolated`,
      );
    } else if (onlyPredicted.includes(VOID_VALUE)) {
      emitWarning(
        options,
        msg`the value 255 is predicted and is in no true mask; give its class in {labelMap}, as in 255=1, or set {countInvalid}`,
      );
    }
  }

  private getLabel(value: number, mask: Mask, cell: unknown): string {
    if (!mask.isColor) {
      // An index that `labelMap` does not mention may be named by its colour in the palette.
      const usesPalette = this.mapsColors && mask.palette && !this.mappedKeys.has(String(value));
      return (usesPalette && this.colorLabels.get(mask.palette?.[value] ?? -1)) || String(value);
    }
    const label = this.colorLabels.get(value);
    if (label !== undefined) return label;
    if (!this.mapsColors && value % GREY_FACTOR === 0) return String(value / GREY_FACTOR);
    const color = `#${value.toString(16).padStart(6, '0')}`;
    const error = createInputError(
      msg`${describePixel(mask.values.indexOf(value), mask.width)} has the colour ${color}, which is not in {labelMap}; give each colour a class there, as in ${color}=road`,
    );
    throw addErrorLocation(error, cell instanceof LazyMask ? { file: cell.name } : {});
  }
}
