import { createInputError, type SourceLocation } from '../../core/diagnostics.js';
import { formatInteger, quoteValue } from '../../core/format-value.js';
import { checkRecordLength, type TextSource } from '../../io/text.js';
import { parseTag } from '../../tasks/spans/tag.js';

/** Consecutive lines of a CoNLL file, each a token. */
export interface Sentence {
  /** The line of the first token. */
  line: number;
  /** For each requested column, its cell in each line. */
  columns: string[][];
  /** From comments such as `# genre = news`. */
  fields: Record<string, string>;
}

export interface ConllLayout {
  columnCount: number;
  /** Whether only tabs separate columns, so that a token may contain spaces. */
  isTabSeparated: boolean;
}

const SPACE = 32;
const TAB = 9;
const DOCUMENT_START = '-DOCSTART-';
const FIELD_COMMENT = /^#\s*([\w.-]+)\s*=\s*(.*)$/;

function splitLine(line: string): string[] {
  return line.split(line.includes('\t') ? / *\t[\t ]*/ : / +/).filter(Boolean);
}

/** `#` is also a token, as in `# O O` and `#hashtag B-EVENT O`. */
function isComment(line: string): boolean {
  return line[0] === '#' && (FIELD_COMMENT.test(line) || !parseTag(splitLine(line).at(-1) ?? ''));
}

/** Undefined unless the first line of a token in `head` has a tag in a column of its own. */
export function findConllLayout(head: string): ConllLayout | undefined {
  if (/^\s*[[{]\S*[",[\]]/.test(head)) return undefined;
  const line = head.split('\n').find((text) => text.trim() && !text.startsWith(DOCUMENT_START) && !isComment(text));
  const cells = splitLine(line ?? '');
  if (!cells.some((cell) => !cell.includes(',') && parseTag(cell))) return undefined;
  return { columnCount: cells.length, isTabSeparated: line?.includes('\t') ?? false };
}

class SentenceParser {
  private lineNumber = 0;
  private sentence: Sentence | undefined;
  private fields: Sentence['fields'] = {};
  private sentenceLength = 0;
  /** The start and the end of each cell of a line. */
  private readonly bounds: number[] = [];

  constructor(
    private readonly file: string,
    private readonly layout: ConllLayout,
    private readonly columnIndices: readonly number[],
  ) {}

  locate(): SourceLocation {
    return { file: this.file, line: this.lineNumber };
  }

  /** Returns the sentences that end in `text`, which must end with a line feed. */
  parse(text: string): Sentence[] {
    const sentences: Sentence[] = [];
    for (let start = 0, end = 0; start < text.length; start = end + 1) {
      end = text.indexOf('\n', start);
      this.lineNumber++;
      const cellCount = this.findCells(text, start, end);
      if (cellCount === 0 || text.startsWith(DOCUMENT_START, start)) {
        if (this.sentence) sentences.push(this.sentence);
        if (this.sentence) this.fields = {};
        this.sentence = undefined;
        this.sentenceLength = 0;
      } else if (!this.sentence && text[start] === '#' && isComment(text.slice(start, end))) {
        const [, name, value] = FIELD_COMMENT.exec(text.slice(start, end)) ?? [];
        if (name) this.fields = { ...this.fields, [name]: value };
      } else {
        this.sentenceLength += end - start;
        this.addToken(text, cellCount);
      }
    }
    checkRecordLength(this.locate(), this.sentenceLength);
    return sentences;
  }

  private findCells(text: string, start: number, end: number): number {
    const { bounds } = this;
    const { isTabSeparated } = this.layout;
    let count = 0;
    let isInCell = false;
    for (let index = start; index < end; index++) {
      const code = text.charCodeAt(index);
      if (code === TAB || (code === SPACE && !isTabSeparated)) isInCell = false;
      else if (code !== SPACE) {
        if (!isInCell) bounds[2 * count++] = index;
        isInCell = true;
        bounds[2 * count - 1] = index + 1;
      }
    }
    return count;
  }

  private addToken(text: string, cellCount: number): void {
    const { bounds, columnIndices } = this;
    const { columnCount } = this.layout;
    if (cellCount !== columnCount) {
      const line = quoteValue(text.slice(bounds[0], bounds[2 * cellCount - 1]));
      throw createInputError(
        `${line} has ${formatInteger(cellCount)} columns, and the first token has ${columnCount}; give each token the same columns`,
        this.locate(),
      );
    }
    this.sentence ??= { line: this.lineNumber, columns: columnIndices.map(() => []), fields: this.fields };
    for (let i = 0; i < columnIndices.length; i++) {
      this.sentence.columns[i].push(text.slice(bounds[2 * columnIndices[i]], bounds[2 * columnIndices[i] + 1]));
    }
  }
}

/** Sentences end at a blank line. Each yielded list may be empty. */
export async function* readSentences(
  source: TextSource,
  layout: ConllLayout,
  columnIndices: readonly number[],
): AsyncGenerator<Sentence[]> {
  const parser = new SentenceParser(source.name, layout, columnIndices);
  let pending = '';
  for await (const chunk of source.readChunks()) {
    const end = chunk.lastIndexOf('\n') + 1;
    if (end > 0) yield parser.parse(pending + chunk.slice(0, end));
    pending = end > 0 ? chunk.slice(end) : pending + chunk;
    checkRecordLength(parser.locate(), pending.length);
  }
  yield parser.parse(`${pending}\n\n`);
}
