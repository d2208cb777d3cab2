import { OUTSIDE_TAG, PREFIXES, type Tag } from './tag.js';

/** The tokens from `start` up to, and not including, `end`. */
export interface Span {
  start: number;
  end: number;
  type: string;
}

/** Returns the spans of one sentence, by ascending end. */
export type SpanDecoder = (tags: readonly Tag[]) => Span[];

/**
 * Each pattern matches a transition between two tokens, written as the first prefix, `=` or `~` for equal or different
 * types, and the second prefix. `B=I` is `B-PER` followed by `I-PER`.
 */
interface Grammar {
  prefixes: string;
  start: RegExp;
  inside: RegExp;
  end: RegExp;
}

/** The strict schemes, with the transitions that seqeval accepts. */
const GRAMMARS = {
  IOB1: { prefixes: 'IOB', start: /[OB].I|I~I|[IB]=B/, inside: /[BI]=I/, end: /[IB](~I|.O)|I.B|B=B/ },
  IOB2: { prefixes: 'IOB', start: /..B/, inside: /[BI]=I/, end: /[IB](~I|.[OB])/ },
  IOE1: { prefixes: 'IOE', start: /[OE].I|I~I|E=E/, inside: /I=[IE]/, end: /I(~[IE]|.O)|E=[IE]/ },
  IOE2: { prefixes: 'IOE', start: /([OE].|I~)[IE]/, inside: /I=[IE]/, end: /E../ },
  IOBES: { prefixes: 'IOBES', start: /..[BS]/, inside: /[BI]=[IE]/, end: /[SE]../ },
  BILOU: { prefixes: 'BILOU', start: /..[BU]/, inside: /[BI]=[IL]/, end: /[UL]../ },
} satisfies Record<string, Grammar>;

export type Scheme = keyof typeof GRAMMARS;

/** conlleval's rules, which are seqeval's default mode: a change of type starts a span, whatever the prefix. */
const LENIENT_START = /..[BS]|[ESO].[EI]|.~[^O]/;
const LENIENT_END = /[ES]..|[BI].[BSO]|[^O]~./;

export function getSchemePrefixes(scheme: Scheme): string {
  return GRAMMARS[scheme].prefixes;
}

function compileTransitions(pattern: RegExp): (previous: Tag, current: Tag) => boolean {
  const prefixes = [...PREFIXES];
  const table = prefixes.flatMap((first) =>
    prefixes.flatMap((second) => [pattern.test(`${first}~${second}`), pattern.test(`${first}=${second}`)]),
  );
  return (previous, current) =>
    table[2 * (previous.prefix * PREFIXES.length + current.prefix) + (previous.type === current.type ? 1 : 0)];
}

function getTag(tags: readonly Tag[], index: number): Tag {
  return index >= 0 && index < tags.length ? tags[index] : OUTSIDE_TAG;
}

function createLenientDecoder(): SpanDecoder {
  const isStart = compileTransitions(LENIENT_START);
  const isEnd = compileTransitions(LENIENT_END);
  return (tags) => {
    const spans: Span[] = [];
    let start = 0;
    let previous = OUTSIDE_TAG;
    for (let index = 0; index <= tags.length; index++) {
      const current = getTag(tags, index);
      if (isEnd(previous, current)) spans.push({ start, end: index, type: previous.type });
      if (isStart(previous, current)) start = index;
      previous = current;
    }
    return spans;
  };
}

function createStrictDecoder(grammar: Grammar): SpanDecoder {
  const [isStart, isInside, isEnd] = [grammar.start, grammar.inside, grammar.end].map(compileTransitions);
  return (tags) => {
    const spans: Span[] = [];
    for (let start = 0, end = 1; start < tags.length; start = end++) {
      if (!isStart(getTag(tags, start - 1), tags[start])) continue;
      while (end < tags.length && isInside(tags[end - 1], tags[end])) end++;
      if (isEnd(tags[end - 1], getTag(tags, end))) spans.push({ start, end, type: tags[start].type });
    }
    return spans;
  };
}

/** With a `scheme`, tokens that do not form a valid span of it are in no span. */
export function createSpanDecoder(scheme: Scheme | undefined): SpanDecoder {
  return scheme ? createStrictDecoder(GRAMMARS[scheme]) : createLenientDecoder();
}

/** Visits each pair of spans with equal boundaries, and each other span with no counterpart. */
export function matchSpans(
  trueSpans: readonly Span[],
  predictedSpans: readonly Span[],
  visit: (actual: Span | undefined, predicted: Span | undefined) => void,
): void {
  let next = 0;
  for (const actual of trueSpans) {
    while (next < predictedSpans.length && predictedSpans[next].end < actual.end) {
      visit(undefined, predictedSpans[next++]);
    }
    const candidate = predictedSpans.at(next);
    const isMatch = candidate?.end === actual.end && candidate.start === actual.start;
    visit(actual, isMatch ? predictedSpans[next++] : undefined);
  }
  while (next < predictedSpans.length) visit(undefined, predictedSpans[next++]);
}
