import { MAX_CLASSES } from '../../core/limits.js';
import {
  defineBooleanOption,
  defineChoiceOption,
  defineListOption,
  defineNumberOption,
  defineOption,
} from '../../core/option-rules.js';
import type { OptionSchema } from '../../core/options.js';
import type { Label } from '../../labels/label.js';
import { defineLabelOption } from '../../labels/label-options.js';
import type { Names } from '../../labels/names.js';
import { NORMALIZATIONS, type Normalization } from '../../metrics/matrix/matrix.js';
import { HEATMAP_OPTIONS, type HeatmapOptions } from '../heatmap/heatmap-options.js';

/** The options of every figure of confusion matrices. */
export interface CountOptions extends HeatmapOptions {
  /** Shares of each row, each column or the whole, as in scikit-learn. Default: counts. */
  normalize?: Normalization | undefined;
  /** What cells show, whatever they are coloured by. A percentage is of the row unless `normalize` says otherwise. */
  cellText?: 'count' | 'percent' | 'both' | undefined;
  /** `'cluster'` puts classes that are confused with each other side by side; `'support'` puts the largest first. */
  order?: 'cluster' | 'support' | undefined;
  /** The superclass of each class, by label or display name. Superclasses are drawn as labelled blocks. */
  blocks?: Names | undefined;
  /** False leaves out the column of predictions outside `labels`, as scikit-learn does. Default true. */
  otherColumn?: boolean | undefined;
}

export interface MatrixOptions extends CountOptions {
  /** Adds totals, recall per row, precision per column and accuracy. Default false. */
  margins?: boolean | undefined;
  /** For two classes: tags the cells TP, FN, FP and TN, with this as the positive class. */
  positive?: Label | undefined;
  /** Shows only this many of the most confused classes, and aggregates the rest as "other". */
  top?: number | undefined;
  /** For groups: one matrix of the mean ± the sample standard deviation, in place of panels. */
  mean?: boolean | undefined;
}

export interface ComparisonOptions extends CountOptions {
  /** The headings of the two runs. Default `['Base', 'New']`. */
  runNames?: readonly [string, string] | undefined;
}

const COUNT_OPTIONS: OptionSchema<CountOptions> = {
  normalize: defineChoiceOption('shares of each row, each column or the total (default: counts)', NORMALIZATIONS),
  cellText: defineChoiceOption('the text in cells (default: counts, or with --normalize rates)', [
    'count',
    'percent',
    'both',
  ]),
  order: defineChoiceOption('order the classes by their confusions, or by their size', ['cluster', 'support']),
  blocks: defineOption({
    help: 'the superclass of each class',
    expected: 'an object, a Map or an array that gives the superclass of each class',
    isValid: (value) => typeof value === 'object' && value !== null,
  }),
  otherColumn: defineBooleanOption('leave out the column of predictions outside --labels', true),
  ...HEATMAP_OPTIONS,
};

export const MATRIX_OPTIONS: OptionSchema<MatrixOptions> = {
  ...COUNT_OPTIONS,
  margins: defineBooleanOption('add totals, recall, precision and accuracy'),
  positive: defineLabelOption('the positive class of two; tags the cells TP, FN, FP and TN'),
  top: defineNumberOption('show only this number of the most confused classes, and aggregate the rest', {
    min: 1,
    max: MAX_CLASSES,
    integer: true,
  }),
  mean: defineBooleanOption("summarise each model's groups as mean ± standard deviation"),
};

export const COMPARISON_OPTIONS: OptionSchema<ComparisonOptions> = {
  ...COUNT_OPTIONS,
  runNames: defineListOption("headings of the two runs (default: the files' names)", { placeholder: 'a,b', length: 2 }),
};
