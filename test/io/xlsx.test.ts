import { readMatrix } from 'confmat';
import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { expectError } from '../support/expect';
import { resolveProjectPath } from '../support/files';

const readFixture = (name, options = {}) =>
  readMatrix(resolveProjectPath(`test/fixtures/inputs/xlsx/${name}.xlsx`), options);
const createText = (text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`;
const HEADER = `<row>${['y_true', 'y_pred', 'note'].map(createText).join('')}</row>`;

function createWorkbook(rows, parts = {}) {
  const files = {
    'xl/workbook.xml': '<workbook><sheets><sheet name="a" r:id="r1"/></sheets></workbook>',
    'xl/_rels/workbook.xml.rels':
      '<Relationships><Relationship Id="r1" Type="x/worksheet" Target="s.xml"/></Relationships>',
    'xl/s.xml': `<worksheet><sheetData>${HEADER}${rows}</sheetData></worksheet>`,
    ...parts,
  };
  return zipSync(Object.fromEntries(Object.entries(files).map(([path, xml]) => [path, strToU8(xml)])), { level: 1 });
}

test.each([
  ['chart-sheet', {}],
  ['iso-time', {}],
  ['hidden-sheet', { true: 'gold', pred: 'answer' }],
])('reads the visible worksheet of %s.xlsx', async (name, options) => {
  expect((await readFixture(name, options)).toArray().flat()).toEqual([1, 1, 0, 1]);
});

test('reads a hidden worksheet only if sheet names it', async () => {
  await expectError(() => readFixture('hidden-sheet'), /`pred`/);
  expect((await readFixture('hidden-sheet', { sheet: 'old' })).labels).toEqual(['a', 'b']);
});

test('refuses an uncalculated formula only in a column that is used', async () => {
  const [value, formula] = ['<c><v>1</v></c>', '<c><f>1+0</f><v/></c>'];
  await expectError(() => readFixture('uncalculated'), /formula/);
  await expectError(() => readMatrix(createWorkbook(`<row>${value}${formula}</row>`)), /row 2: a formula/);
  expect((await readMatrix(createWorkbook(`<row>${value}${value}${formula}</row>`))).toArray()).toEqual([[1]]);
});

test('decodes rich text, entities and dates, and omits phonetic guides', async () => {
  const workbook = createWorkbook(
    '<row><c t="s"><v>0</v></c><c s="1"><v>45292</v></c></row><row><c s="1"><v>45292</v></c><c t="s"><v>0</v></c></row>',
    {
      'xl/sharedStrings.xml': '<sst><si><r><t>R&amp;</t></r><r><t>D_x0021_</t></r><rPh><t>x</t></rPh></si></sst>',
      'xl/styles.xml': '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
    },
  );
  expect((await readMatrix(workbook)).labels).toEqual(['2024-01-01', 'R&D!']);
});

test('reports progress within a worksheet, and stops at the chunk where it is aborted', async () => {
  const controller = new AbortController();
  const totals: number[] = [];
  const workbook = createWorkbook('<row><c><v>1</v></c><c><v>0</v></c></row>'.repeat(50_000));
  const onProgress = (_, total) => {
    if (total === workbook.length) return;
    totals.push(total);
    controller.abort(new Error('stop'));
  };
  await expect(readMatrix(workbook, { signal: controller.signal, onProgress })).rejects.toThrow('stop');
  expect(totals).toHaveLength(1);
});
