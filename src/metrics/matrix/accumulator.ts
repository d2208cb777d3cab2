import type { WarningOptions } from '../../core/diagnostics.js';
import { WARNING_OPTION } from '../../core/option-rules.js';
import { checkKeys, type OptionSchema, pickOptions, validateOptions } from '../../core/options.js';
import { isList, isTensor, type Tensor, wrapTensor } from '../../core/tensor.js';
import {
  CLASS_RULE_OPTIONS,
  type ClassRules,
  checkPadding,
  createValidityTest,
  decodeCounts,
  IGNORED,
} from '../../labels/class-rules.js';
import { type Label, toLabels } from '../../labels/label.js';
import { getCommonLength, LabelEncoder, type Labels, MALFORMED_PREDICTION } from '../../labels/label-encoder.js';
import { RankedClassesCheck } from '../../labels/ranked-classes.js';
import { type ArgmaxCount, checkAssumedOrder } from '../../labels/score-order.js';
import { Tally } from '../../labels/tally.js';
import { toWeights } from '../../labels/weights.js';
import { alignArrays, flattenSequences, ignoresPadding } from './align-arrays.js';
import { selectLabels } from './assemble.js';
import { countPairs } from './count-pairs.js';
import type { ConfusionMatrix } from './matrix.js';

export interface Predictions<L extends Label = Label> {
  /** Labels, one-hot rows, or a tensor of any shape. */
  yTrue: Labels<L> | Tensor;
  /** Labels, rows of scores, or a tensor with the shape of `yTrue` and perhaps an axis of scores. */
  yPred: Labels<L> | ArrayLike<L | null | undefined> | Tensor;
  sampleWeight?: ArrayLike<number> | Tensor<number> | undefined;
}

export interface CountingOptions<L extends Label = Label> extends ClassRules, WarningOptions {
  labels?: ArrayLike<L> | undefined;
}

interface Columns {
  yTrue: ArrayLike<unknown>;
  yPred: ArrayLike<unknown>;
  sampleWeight?: ArrayLike<unknown>;
}

const COUNTING_OPTIONS: OptionSchema<CountingOptions> = { ...CLASS_RULE_OPTIONS, onWarning: WARNING_OPTION };
const DATA_KEYS = ['yTrue', 'yPred', 'sampleWeight'];

/** Small enough for the codes to stay in the processor's cache. */
const CHUNK_LENGTH = 1 << 14;
const trueScratch = new Uint32Array(CHUNK_LENGTH);
const predictedScratch = new Uint32Array(CHUNK_LENGTH);

/** One cell for each sample, from tensors and from padded sequences. */
function toColumns({ yTrue, yPred, sampleWeight }: Predictions, options: CountingOptions): Columns {
  const inputs = Object.entries({ yTrue, yPred, ...(sampleWeight === undefined ? {} : { sampleWeight }) });
  let columns = inputs.map(([, input]) => input as ArrayLike<unknown>);
  if (columns.some(isTensor)) {
    const arrays = inputs.map(([name, input]) =>
      wrapTensor(name, isTensor(input) ? input : { data: input, dims: [getCommonLength({ [name]: input })] }),
    );
    const aligned = alignArrays(arrays[0], arrays.slice(1), { onWarning: () => {} });
    columns = aligned.columns.map(({ readCells }) => readCells(0, aligned.sampleCount));
  } else if (isList(yTrue) && isList(yTrue[0]) && ignoresPadding(options.ignore)) {
    getCommonLength({ yTrue, yPred, sampleWeight });
    columns = flattenSequences(columns, (row) => `yTrue[${row}]`).columns;
  }
  return { yTrue: columns[0], yPred: columns[1], sampleWeight: columns[2] };
}

/**
 * Counts predictions batch by batch, in memory that depends only on the number of classes.
 * @example
 * const accumulator = new ConfusionAccumulator();
 * accumulator.add({ yTrue: [0, 1], yPred: [0, 0] });
 * console.log(accumulator.matrix().toArray());
 */
export class ConfusionAccumulator<L extends Label = Label> {
  private readonly options: CountingOptions;
  private readonly labels?: Label[];
  private readonly encoder: LabelEncoder;
  private readonly tally = new Tally();
  private readonly rankedClassesCheck = new RankedClassesCheck();
  private hasScoreRows = false;

  constructor(options: CountingOptions<L> = {}) {
    validateOptions(options, COUNTING_OPTIONS);
    this.options = { ...options };
    this.labels = options.labels === undefined ? undefined : toLabels(options.labels);
    this.encoder = new LabelEncoder(this.labels, this.options);
  }

  /**
   * Counts a batch.
   * @throws ConfmatError for an invalid batch, which leaves the counts unchanged.
   */
  add(batch: Predictions<L>): this {
    checkKeys(batch, DATA_KEYS);
    return this.encoder.runTransaction(() => this.addInChunks(toColumns(batch, this.options), Infinity));
  }

  /**
   * The matrix of the batches so far. More may follow.
   * @throws ConfmatError if there are no samples, or the assumed order of the scores is evidently wrong.
   */
  matrix(): ConfusionMatrix<L> {
    const { encoder, tally, labels, options } = this;
    const { classes, columnClasses } = encoder.resolveClasses();
    const isTrueCode = new Uint8Array(classes.length);
    tally.forEach((row) => {
      isTrueCode[row] = 1;
    });
    const isIgnored = classes.map((label) => encoder.isIgnored(label));
    const trueLabels = classes.filter((_, code) => isTrueCode[code] && !isIgnored[code]);
    checkPadding(trueLabels, labels);
    if (this.hasScoreRows && !options.scoreLabels) this.checkScoreRows(classes, columnClasses, isIgnored);
    const isValid = createValidityTest(trueLabels, options);
    const labelType = typeof (trueLabels[0] ?? labels?.[0]);
    const predictedClasses = classes.map((label, code) => {
      const isMalformed = label === MALFORMED_PREDICTION || (options.countInvalid && typeof label !== labelType);
      return isMalformed || isIgnored[code] || !isValid(label) ? null : label;
    });
    const trueClasses = predictedClasses.map((label) => label ?? IGNORED);
    const cells = decodeCounts(tally, trueClasses, predictedClasses, !isIgnored.includes(true));
    return selectLabels(cells, labels, options) as ConfusionMatrix<L>;
  }

  /** @internal Each chunk is validated before any of it is counted. */
  addInChunks({ yTrue, yPred, sampleWeight }: Columns, chunkLength: number): this {
    const length = getCommonLength({ yTrue, yPred, sampleWeight });
    const pairs = !sampleWeight && countPairs(yTrue, yPred);
    if (pairs) return this.addInChunks(pairs, chunkLength);
    for (let start = 0; start < length; start += chunkLength) {
      const count = Math.min(chunkLength, length - start);
      const rows = count <= CHUNK_LENGTH ? trueScratch.subarray(0, count) : new Uint32Array(count);
      const columns = count <= CHUNK_LENGTH ? predictedScratch.subarray(0, count) : new Uint32Array(count);
      this.encoder.encode('yTrue', yTrue, start, rows);
      this.encoder.encode('yPred', yPred, start, columns);
      const weights = sampleWeight && toWeights(sampleWeight, start, start + count);
      this.tally.add(this.encoder.classes.length, rows, columns, weights);
    }
    this.rankedClassesCheck.add(yTrue, yPred);
    // One-hot true rows share the order of the scores.
    this.hasScoreRows ||= isList(yPred[0]) && !isList(yTrue[0]);
    return this;
  }

  private checkScoreRows(
    classes: readonly Label[],
    columnClasses: readonly Label[],
    isIgnored: readonly boolean[],
  ): void {
    this.rankedClassesCheck.check();
    const cells: ArgmaxCount[] = [];
    this.tally.forEach((row, column, count) => {
      if (!isIgnored[row]) cells.push({ actual: classes[row], predicted: classes[column], count });
    });
    checkAssumedOrder(cells, columnClasses);
  }
}

/**
 * Counts predictions, as scikit-learn's `confusion_matrix` does.
 * @param input True and predicted labels, optional weights, and the options that decide the classes.
 * @returns A matrix whose rows are true classes and whose columns are predicted ones.
 * @throws ConfmatError if the arrays differ in length, or the labels are not all of one type.
 * @example
 * confusionMatrix({ yTrue: ['cat', 'cat', 'dog'], yPred: ['cat', 'dog', 'dog'] }).toArray(); // [[1, 1], [0, 1]]
 */
export function confusionMatrix<L extends Label = Label>(
  input: Predictions<L> & CountingOptions<L>,
): ConfusionMatrix<L> {
  validateOptions(input, COUNTING_OPTIONS, DATA_KEYS);
  const options = pickOptions<CountingOptions<L>>(input, COUNTING_OPTIONS);
  return new ConfusionAccumulator(options).addInChunks(toColumns(input, options), CHUNK_LENGTH).matrix();
}
