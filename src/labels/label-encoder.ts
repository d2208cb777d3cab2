import { createInputError } from '../core/diagnostics.js';
import { formatList, quoteValue } from '../core/format-value.js';
import { MAX_CLASSES, MAX_DISTINCT_PREDICTIONS, MAX_LABEL_LENGTH } from '../core/limits.js';
import { msg } from '../core/message.js';
import { isList } from '../core/tensor.js';
import { findArgmax, getColumnClasses, isColumnNumber } from './argmax.js';
import { type ClassRules, createRuleLookup, type RuleLookup } from './class-rules.js';
import { type Codes, Dictionary } from './dictionary.js';
import { checkSameType, compareLabels, createClassLimitError, createIndexMap, type Label, toLabel } from './label.js';

/** One label a sample, or one row a sample of one-hot values or class scores. */
export type Labels<L extends Label = Label> = ArrayLike<L | bigint> | ArrayLike<ArrayLike<number | boolean>>;

/** Checks that the named arrays have one length, and returns it. */
export function getCommonLength(lists: Record<string, unknown>): number {
  let first: [name: string, length: number] | undefined;
  for (const [name, list] of Object.entries(lists)) {
    if (list === undefined && name === 'sampleWeight') continue;
    if (!isList(list)) throw createInputError(`${name} must be an array or a typed array, not ${quoteValue(list)}`);
    first ??= [name, list.length];
    if (list.length !== first[1]) {
      throw createInputError(
        `${first[0]} has ${first[1]} entries and ${name} has ${list.length}; give each one per sample`,
      );
    }
  }
  return first?.[1] ?? 0;
}

/** With `countInvalid`, it stands for every prediction that cannot be a label. No true label is this long. */
export const MALFORMED_PREDICTION = '\0'.repeat(2 * MAX_LABEL_LENGTH + 1);

/** Validates the labels of in-memory arrays, and encodes them. */
export class LabelEncoder {
  private dictionary = new Dictionary<Label>();
  private readonly lookup: RuleLookup;
  /** Whether rows of scores stand for the true classes in sorted order, which is known only when all are. */
  private isOrderDeferred = false;
  private width?: number;

  constructor(
    private readonly labels?: readonly Label[],
    private readonly rules: Omit<ClassRules, 'labels'> = {},
  ) {
    this.lookup = createRuleLookup(rules);
  }

  /** By code. */
  get classes(): readonly Label[] {
    return this.dictionary.values;
  }

  /** Like `classes`, and with the class of each column whose order was deferred. */
  resolveClasses(): { classes: readonly Label[]; columnClasses: readonly Label[] } {
    const { classes, width, columnClasses = [] } = this;
    if (!this.isOrderDeferred) return { classes, columnClasses };
    const columnIndices = createIndexMap(columnClasses);
    const sorted = classes.filter((label) => !columnIndices.has(label) && !this.isIgnored(label)).sort(compareLabels);
    if (sorted.length !== width) {
      throw createInputError(
        msg`the ${width} scores of a row do not match the classes ${formatList(sorted)}; give the class of each score in {scoreLabels}`,
      );
    }
    return { classes: classes.map((label) => sorted[columnIndices.get(label) ?? -1] ?? label), columnClasses: sorted };
  }

  /** The class of each column, if rows of scores were encoded. */
  get columnClasses(): readonly Label[] | undefined {
    const { width, labels, rules } = this;
    if (width === undefined) return undefined;
    if (this.isOrderDeferred) return Array.from({ length: width }, (_, column) => `${MALFORMED_PREDICTION}${column}`);
    return Array.from(rules.scoreLabels ?? getColumnClasses(width, labels), (label) => this.mapLabel(label));
  }

  /** Fills `output` with the codes of the values from `start` on. */
  encode(name: string, values: ArrayLike<unknown>, start: number, output: Codes): void {
    if (isList(values[0])) this.encodeRows(name, values, start, output);
    else this.dictionary.encode(values, start, output, (index) => this.encodeNewValue(name, index, values[index]));
  }

  /** Runs `action`, and discards the classes that it added if it throws. */
  runTransaction<Result>(action: () => Result): Result {
    const classCount = this.classes.length;
    const { width, isOrderDeferred } = this;
    try {
      return action();
    } catch (error) {
      this.dictionary = new Dictionary(this.classes.slice(0, classCount));
      this.width = width;
      this.isOrderDeferred = isOrderDeferred;
      throw error;
    }
  }

  isIgnored(label: Label): boolean {
    return this.lookup.isIgnored(label);
  }

  private mapLabel<Value>(value: Value): Value | Label {
    // An ignored label stays as it is, so that it is still recognised.
    const isMapped = this.rules.labelMap !== undefined && typeof value !== 'object' && !this.isIgnored(value as Label);
    return isMapped ? this.lookup.mapLabel(value as Label) : value;
  }

  /** The classes 1 to 3 beside the columns 0 to 2 would count as all wrong. */
  private checkHasColumn(label: Label): void {
    const { width, labels, rules } = this;
    if (
      width === undefined ||
      this.isOrderDeferred ||
      isColumnNumber(label, width) ||
      rules.scoreLabels ||
      this.isIgnored(label)
    )
      return;
    const isListed =
      labels && (getColumnClasses(width, labels) === labels || (typeof label === 'number' && labels.includes(label)));
    // Padding has its own error.
    if (isListed || label === -100 || this.columnClasses?.includes(label)) return;
    throw createInputError(
      msg`the rows' ${width} columns stand for the classes 0 to ${width - 1}, and none for ${quoteValue(label)}; name each column's class in {scoreLabels}`,
    );
  }

  private encodeRows(name: string, rows: ArrayLike<unknown>, start: number, output: Codes): void {
    const { labels, rules } = this;
    const hasTextClasses = this.classes.some((label) => typeof label !== 'number' && !this.isIgnored(label));
    this.isOrderDeferred ||=
      this.width === undefined &&
      name === 'yPred' &&
      hasTextClasses &&
      !(rules.scoreLabels || labels || rules.labelMap);
    this.width ??= this.rules.scoreLabels?.length ?? (rows[0] as ArrayLike<unknown>).length;
    if (this.width > 1) for (const label of this.classes) this.checkHasColumn(label);
    const columnClasses = this.columnClasses as readonly Label[];
    const columnCodes: number[] = [];
    let index = start;
    const describeRow = (): string => `${name}[${index}]`;
    for (; index < start + output.length; index++) {
      const column = findArgmax(rows[index], this.width, name === 'yTrue', describeRow);
      columnCodes[column] ??= this.isOrderDeferred
        ? this.dictionary.add(columnClasses[column])
        : this.addLabel(name, index, columnClasses[column]);
      output[index - start] = columnCodes[column];
    }
  }

  private encodeNewValue(name: string, index: number, value: unknown): number {
    const mapped = this.mapLabel(
      typeof value === 'bigint' && Number.isSafeInteger(Number(value)) ? Number(value) : value,
    );
    const isMalformed =
      typeof mapped === 'string'
        ? mapped.length > MAX_LABEL_LENGTH
        : !Number.isSafeInteger(mapped) && typeof mapped !== 'boolean';
    // Not cached: the same value is an error among the true labels.
    if (isMalformed && this.rules.countInvalid && name === 'yPred') return this.dictionary.add(MALFORMED_PREDICTION);
    const code = this.addLabel(name, index, mapped);
    this.dictionary.setCellCode(value, code);
    return code;
  }

  private addLabel(name: string, index: number, value: unknown): number {
    const description = `${name}[${index}]`;
    const label = toLabel(value, description);
    if (this.dictionary.has(label)) return this.dictionary.add(label);
    const mayBeInvalid = this.rules.countInvalid === true;
    if (!(mayBeInvalid && name === 'yPred') && !this.isIgnored(label)) {
      this.checkHasColumn(label);
      const reference = this.classes.find((other) => !this.isIgnored(other));
      checkSameType(label, reference ?? this.labels?.[0], description);
    }
    if (this.classes.length >= (mayBeInvalid ? MAX_DISTINCT_PREDICTIONS : MAX_CLASSES))
      throw createClassLimitError(name);
    return this.dictionary.add(label);
  }
}
