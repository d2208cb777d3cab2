import {
  defineBooleanOption,
  defineChoiceOption,
  defineNumberOption,
  defineOption,
  defineTextOption,
  parseListFlag,
} from '../../core/option-rules.js';
import type { OptionSchema } from '../../core/options.js';
import type { Label } from '../../labels/label.js';
import { FIGURE_OPTIONS, type FigureOptions } from '../figure-options.js';

/** Any labelled matrix. */
export interface HeatmapData {
  /** Rows of equal length. NaN, null and undefined are missing cells. */
  values: ArrayLike<ArrayLike<number | null | undefined>>;
  /** Labels may repeat. Default: 0, 1, 2, … */
  rowLabels?: ArrayLike<Label> | undefined;
  columnLabels?: ArrayLike<Label> | undefined;
}

/** The options of every figure of coloured cells. */
export interface HeatmapOptions extends FigureOptions {
  /** One of matplotlib's names in any letter case (`_r` reverses), or a list of hex colours. Default `'Greens'`. */
  cmap?: string | readonly string[] | undefined;
  /** The ends of the colour scale. Default: the data's range. */
  vmin?: number | undefined;
  vmax?: number | undefined;
  /** Default `'linear'`; `'log'` for a confusion matrix too large for values, if small cells would not show otherwise. */
  scale?: 'linear' | 'log' | undefined;
  /** Default true. */
  colorbar?: boolean | undefined;
  colorbarLabel?: string | undefined;
  /** Of the x tick labels, in degrees. Default 0 if that fits, else 45 or 90. */
  rotation?: number | undefined;
  /** The side of the x tick labels. Default `'bottom'`. */
  xAxis?: 'bottom' | 'top' | undefined;
  /** Lines between the cells. Default false. */
  cellBorders?: boolean | undefined;
  /** Whether cells show their values. Default: if they fit. */
  values?: boolean | undefined;
  /** A Python format spec, such as `',d'` or `'.1%'`. Default `'d'` for integers, else `'.2f'` or finer. */
  valueFormat?: string | undefined;
  /** In points. Default: `fontSize`, shrunk to fit; below 6 only if the values were requested. */
  valueFontSize?: number | undefined;
  /** False leaves cells of zero blank. Default: true, but for a mostly empty confusion matrix of over 40 classes. */
  zeros?: boolean | undefined;
}

export const HEATMAP_OPTIONS: OptionSchema<HeatmapOptions> = {
  cmap: defineOption({
    help: 'a matplotlib colormap such as Blues or RdBu_r, or colours such as "#fff,#036" (default: Greens)',
    expected: 'a name or a list of colours',
    isValid: (value) => [value].flat().every((item) => typeof item === 'string'),
    jsonSchema: { type: ['string', 'array'], items: { type: 'string' } },
    flag: { placeholder: 'name', parse: (text) => (text.includes(',') ? parseListFlag(text) : text) },
  }),
  vmin: defineNumberOption("low end of the colour scale (default: the data's minimum)", { min: -1e100, max: 1e100 }),
  vmax: defineNumberOption("high end of the colour scale (default: the data's maximum)", { min: -1e100, max: 1e100 }),
  scale: defineChoiceOption('colour scale (default: linear, or log for a large matrix without values)', [
    'linear',
    'log',
  ]),
  colorbar: defineBooleanOption('hide the colorbar', true),
  colorbarLabel: defineTextOption('label of the colorbar'),
  rotation: defineNumberOption('angle of the x tick labels in degrees (default: 0 if that fits)', {
    min: -360,
    max: 360,
  }),
  xAxis: defineChoiceOption('the side of the x tick labels (default: bottom)', ['bottom', 'top']),
  cellBorders: defineBooleanOption('draw lines between the cells'),
  values: defineBooleanOption('show the values in the cells', 'auto'),
  valueFormat: defineTextOption('Python format spec: d ,d .3f .1% .2g .1e'),
  valueFontSize: defineNumberOption('size of cell values in points (default: the font size, shrunk to fit)', {
    min: 1,
    max: 100,
  }),
  zeros: defineBooleanOption('leave cells of zero blank', true),
  ...FIGURE_OPTIONS,
};
