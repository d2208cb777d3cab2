import { createInputError, emitWarning } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { checkTextLength, MAX_CLASSES } from '../../core/limits.js';
import { msg } from '../../core/message.js';
import { isList } from '../../core/tensor.js';
import { createRuleLookup, type RuleLookup } from '../../labels/class-rules.js';
import { createClassLimitError } from '../../labels/label.js';
import { addErrorPosition } from '../error-position.js';
import type { TaskOptions } from '../task.js';
import type { SampleSink, UnitMatcher } from '../unit-matcher.js';
import { createSpanDecoder, getSchemePrefixes, matchSpans, type SpanDecoder } from './decode-spans.js';
import { PREFIXES, parseTag, type Tag, UNTYPED } from './tag.js';

/** Stands for a value of `ignore` that is not a tag, such as the -100 of subword tokens. */
const PADDING: Tag = { prefix: -1, type: '' };

/** Pairs the spans of two lists of tags. */
export class SpanMatcher implements UnitMatcher {
  private readonly tags = new Map<unknown, Tag>();
  /** One string for each type, since equal references compare fastest. */
  private readonly types = new Map<string, string>();
  private readonly decodeSpans: SpanDecoder;
  private readonly rules: RuleLookup;
  private bilouTag: string | undefined;
  private hasOnlySingleTags: boolean | undefined;

  constructor(private readonly options: TaskOptions) {
    this.decodeSpans = createSpanDecoder(options.scheme);
    this.rules = createRuleLookup(options);
  }

  matchRow(trueCell: unknown, predictedCell: unknown, sink: SampleSink): void {
    const trueItems = this.listItems(trueCell, 'true');
    const predictedItems = this.listItems(predictedCell, 'predicted');
    const { length } = trueItems;
    if (length !== predictedItems.length) {
      throw createInputError(
        `the sentence has ${length} true tags and ${predictedItems.length} predicted tags; give one of each per token`,
      );
    }
    const trueTags: Tag[] = [];
    const predictedTags: Tag[] = [];
    for (let index = 0; index < length; index++) {
      const trueTag = this.tags.get(trueItems[index]) ?? this.addTag(trueItems[index], index, 'true');
      if (trueTag === PADDING) continue;
      const predictedTag =
        this.tags.get(predictedItems[index]) ?? this.addTag(predictedItems[index], index, 'predicted');
      if (predictedTag === PADDING) {
        throw createInputError(
          msg`predicted tag ${index + 1} is a value of {ignore}, and the true tag is not; align the two lists`,
        );
      }
      trueTags.push(trueTag);
      predictedTags.push(predictedTag);
    }
    matchSpans(this.decodeSpans(trueTags), this.decodeSpans(predictedTags), (actual, predicted) =>
      sink.add(actual?.type ?? null, predicted?.type ?? null, 1),
    );
  }

  finish(): void {
    if (this.hasOnlySingleTags) {
      throw createInputError(
        'each row has a single tag; give a list of tags per sentence, or CoNLL columns with no header and a blank line between sentences',
      );
    }
    if (this.bilouTag === undefined) return;
    emitWarning(
      this.options,
      msg`seqeval's default mode does not know the prefix of ${quoteValue(this.bilouTag)}, and merges adjacent spans; set {scheme} to BILOU`,
    );
  }

  private listItems(cell: unknown, side: string): ArrayLike<unknown> {
    const items = typeof cell === 'string' ? (cell.match(/\S+/g) ?? []) : cell;
    if (!isList(items)) throw createInputError(`the ${side} tags are ${quoteValue(cell)}; give a list of tags`);
    this.hasOnlySingleTags = (this.hasOnlySingleTags ?? true) && items !== cell && items.length <= 1;
    return items;
  }

  private addTag(item: unknown, index: number, side: string): Tag {
    try {
      const tag = this.convertToTag(item);
      if (this.types.size > MAX_CLASSES) throw createClassLimitError('the input');
      this.tags.set(item, tag);
      return tag;
    } catch (error) {
      throw addErrorPosition(error, `${side} tag ${index + 1}`);
    }
  }

  private convertToTag(item: unknown): Tag {
    const { scheme } = this.options;
    const rawText = ['string', 'number', 'bigint'].includes(typeof item) ? String(item).trim().normalize() : '';
    checkTextLength(rawText, 'the tag');
    const isTag = parseTag(rawText) !== undefined;
    if (!isTag && this.rules.isIgnored(rawText)) return PADDING;
    const text = isTag ? rawText : String(this.rules.mapLabel(rawText));
    const tag = parseTag(text);
    if (!tag) {
      const remedy = /^-?\d+$/.test(text)
        ? msg`map indices to tags with {labelMap}, and skip padding with {ignore}`
        : 'write O, or a prefix and a type such as B-PER';
      throw createInputError(msg`${quoteValue(item)} is not a tag; ${remedy}`);
    }
    const prefix = PREFIXES[tag.prefix];
    if (scheme && !getSchemePrefixes(scheme).includes(prefix)) {
      throw createInputError(
        msg`${scheme} has no prefix ${prefix}, as in ${quoteValue(text)}; set {scheme} to that of the tags`,
      );
    }
    if (!scheme && 'LU'.includes(prefix)) {
      if (tag.type === UNTYPED) throw createInputError(msg`${quoteValue(text)} is a BILOU tag; set {scheme} to BILOU`);
      this.bilouTag ??= text;
    }
    return { prefix: tag.prefix, type: this.types.getOrInsert(tag.type, tag.type) };
  }
}
