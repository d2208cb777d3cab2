import { posix } from 'node:path';
import { normalizeCell } from '../../core/cell.js';
import { type Archive, type Attributes, parsePart, readElements, type XmlVisitor } from './parse-part.js';

export interface SheetEntry {
  name: string;
  path: string;
  isHidden: boolean;
}

export interface Workbook {
  /** Without chart sheets. */
  sheets: SheetEntry[];
  /** Trimmed cells. A blank row is empty. */
  readRows(sheet: SheetEntry): Promise<string[][]>;
}

interface CellContext {
  sharedStrings: string[];
  /** By style index. */
  isDateStyle: boolean[];
  /** The serial number of 1970-01-01. */
  epochSerial: number;
  /** Set by writers that store a placeholder for each formula's result. */
  needsCalculation: boolean;
}

/** Stands for a formula with no stored result. XML text cannot contain NUL. */
export const UNCALCULATED_CELL = '\0';

const BUILT_IN_DATE_FORMAT = /^(1[4-9]|2[0-27-9]|3[0-6]|4[5-7]|5[0-8])$/;
const MILLISECONDS_PER_DAY = 86_400_000;
const MAX_SHEET_ROWS = 1_048_576;
const MAX_SHEET_COLUMNS = 16_384;

function isTrue(attribute: string | undefined): boolean {
  return attribute === '1' || attribute === 'true';
}

/** Collects the text of `v` and `t` elements, without phonetic guides. `takeText` returns and resets it. */
function createTextCollector(): Required<XmlVisitor> & { takeText(): string } {
  let text = '';
  let isCollecting = false;
  let isPhonetic = false;
  return {
    open(name) {
      isPhonetic ||= name === 'rPh';
      isCollecting = !isPhonetic && (name === 'v' || name === 't');
    },
    close(name) {
      isPhonetic &&= name !== 'rPh';
      isCollecting = false;
    },
    text(chunk) {
      if (isCollecting) text += chunk;
    },
    takeText() {
      const decoded = text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
      text = '';
      return normalizeCell(decoded);
    },
  };
}

async function readSharedStrings(archive: Archive, path: string): Promise<string[]> {
  const strings: string[] = [];
  const collector = createTextCollector();
  const close = (name: string): void => {
    collector.close(name);
    if (name === 'si') strings.push(collector.takeText());
  };
  await parsePart(archive, path, { ...collector, close });
  return strings;
}

async function readDateStyles(archive: Archive, path: string): Promise<boolean[]> {
  const elements = await readElements(archive, path);
  const codes = new Map(elements.get('numFmts/numFmt')?.map(({ numFmtId, formatCode }) => [numFmtId, formatCode]));
  return (elements.get('cellXfs/xf') ?? []).map(({ numFmtId = '' }) => {
    const code = codes.get(numFmtId)?.replace(/"[^"]*"|\[[^\]]*\]|[\\_*].|general/gi, '');
    return code === undefined ? BUILT_IN_DATE_FORMAT.test(numFmtId) : /[ymdhs]/i.test(code);
  });
}

function formatCell(text: string, { t: type = 'n', s: style }: Attributes, context: CellContext): string {
  if (text === '') return '';
  if (type === 's') return context.sharedStrings[Number(text)] ?? '';
  if (type === 'b') return String(isTrue(text));
  // An error value such as #N/A is a missing cell.
  if (type === 'e') return '';
  if (type === 'd') return text.replace(/T00:00:00(\.0+)?Z?$/, '');
  const number = Number(text);
  if (type !== 'n' || Number.isNaN(number)) return text;
  if (!context.isDateStyle[Number(style)]) return /^\d{16,}$/.test(text) ? text : String(number);
  const date = new Date(Math.round((number - context.epochSerial) * MILLISECONDS_PER_DAY)).toJSON() ?? text;
  return number < 1 ? date.slice(11, 19) : date.replace('T00:00:00.000Z', '');
}

/** 0 for `A1`, 27 for `AB7`. */
function parseColumnIndex(address: string): number {
  let number = 0;
  for (let i = 0; address.charCodeAt(i) >= 65; i++) number = 26 * number + address.charCodeAt(i) - 64;
  return number - 1;
}

async function readSheetRows(archive: Archive, path: string, context: CellContext): Promise<string[][]> {
  const rows: string[][] = [];
  const collector = createTextCollector();
  const zeroFormulas: [cells: string[], column: number][] = [];
  let hasCalculatedFormula = false;
  let attributes: Attributes = {};
  let isFormula = false;
  let row = -1;
  let column = -1;

  const storeCell = (): void => {
    const text = collector.takeText();
    const isUncalculated = isFormula && text === '' && attributes.t !== 'str';
    const cell = isUncalculated ? UNCALCULATED_CELL : formatCell(text, attributes, context);
    if (cell === '') return;
    if (!(row >= 0 && row < MAX_SHEET_ROWS && column >= 0 && column < MAX_SHEET_COLUMNS)) {
      throw new Error(`cell address ${attributes.r} is out of range`);
    }
    while (rows.length <= row) rows.push([]);
    const cells = rows[row];
    while (cells.length < column) cells.push('');
    cells[column] = cell;
    if (isFormula && text === '0') zeroFormulas.push([cells, column]);
    else hasCalculatedFormula ||= isFormula && !isUncalculated;
  };

  await parsePart(archive, path, {
    open(name, getAttributes) {
      collector.open(name, getAttributes);
      isFormula = name === 'f' || (isFormula && name !== 'c');
      if (name === 'row') {
        row = Number(getAttributes().r ?? row + 2) - 1;
        column = -1;
      } else if (name === 'c') {
        attributes = getAttributes();
        column = attributes.r ? parseColumnIndex(attributes.r) : column + 1;
      }
    },
    close(name) {
      collector.close(name);
      if (name === 'c') storeCell();
    },
    text: collector.text,
  });
  // XlsxWriter stores 0 for every formula, and requests a calculation on load.
  if (context.needsCalculation && !hasCalculatedFormula) {
    for (const [cells, index] of zeroFormulas) cells[index] = UNCALCULATED_CELL;
  }
  return rows;
}

/** Reads the list of worksheets, and what their cells refer to. */
export async function readWorkbook(archive: Archive): Promise<Workbook> {
  const workbook = await readElements(archive, 'xl/workbook.xml');
  const relationships = (await readElements(archive, 'xl/_rels/workbook.xml.rels')).get('Relationship') ?? [];
  const findPath = (type: string, id?: string): string | undefined => {
    const target = relationships.find(({ Type, Id }) => Type?.endsWith(`/${type}`) && (id ?? Id) === Id)?.Target;
    return target && posix.resolve('/xl', target).slice(1);
  };
  const context: CellContext = {
    sharedStrings: await readSharedStrings(archive, findPath('sharedStrings') ?? 'xl/sharedStrings.xml'),
    isDateStyle: await readDateStyles(archive, findPath('styles') ?? 'xl/styles.xml'),
    epochSerial: isTrue(workbook.get('workbookPr')?.[0].date1904) ? 24_107 : 25_569,
    needsCalculation: isTrue(workbook.get('calcPr')?.[0].fullCalcOnLoad),
  };
  const sheets = (workbook.get('sheet') ?? []).flatMap(({ name = '', id, state = 'visible' }) => {
    const path = findPath('worksheet', id);
    return path ? [{ name, path, isHidden: state !== 'visible' }] : [];
  });
  return { sheets, readRows: ({ path }) => readSheetRows(archive, path, context) };
}
