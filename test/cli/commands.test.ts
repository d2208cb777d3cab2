import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  classificationReport,
  precisionRecallCurve,
  readMatrix,
  readScores,
  renderComparison,
  renderConfusionMatrix,
  renderPrecisionRecallCurve,
  renderRocCurve,
  rocCurve,
} from 'confmat';
import { describe, expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { createTempDirectory, resolveProjectPath } from '../support/files';

const PETS = 'y_true,y_pred\ncat,cat\ncat,dog\ndog,dog\ndog,dog\n';
const BETTER = 'y_true,y_pred\ncat,cat\ncat,cat\ndog,dog\ndog,dog\n';
const SCORES = 'y_true,score\n0,0.1\n0,0.5\n1,0.4\n1,0.9\n';
const createProject = () =>
  createTempDirectory({
    'pets.csv': PETS,
    'better.csv': BETTER,
    'scores.csv': SCORES,
    'coded.csv': 'true,pred\n0,0\n2,0\n',
    'counted.csv': ',a,b\na,5,1\nb,0,7\n',
    'custom.csv': 'x,y\na,a\n',
  });
const readPets = () => readMatrix(Buffer.from(PETS));
const expectFileBytes = (path, bytes) => expect(readFileSync(path).equals(bytes), path).toBe(true);

describe('plot', () => {
  test('matches the library for the same options', async () => {
    const directory = createProject();
    const flags =
      '--value-format .1% --normalize true --size 3.5x2.8 --no-colorbar --font-size 7.5 --cmap #fff,#036 --title a\\nb --positive dog --crop';
    expect(runCli(directory, `plot pets.csv -o new/m.svg ${flags}`)).toMatchObject({
      status: 0,
      stdout: '',
      stderr: '',
    });
    const options = {
      valueFormat: '.1%',
      normalize: 'true',
      size: [3.5, 2.8],
      colorbar: false,
      fontSize: 7.5,
      cmap: ['#fff', '#036'],
      title: 'a\nb',
      positive: 'dog',
      crop: true,
    };
    expectFileBytes(
      join(directory, 'new/m.svg'),
      await renderConfusionMatrix(await readPets(), { ...options, format: 'svg' }),
    );
  });

  test.each(['png', 'svg', 'pdf'])('gives the same %s through pipes, in any locale and time zone', async (format) => {
    const env = { ...process.env, TZ: 'Asia/Tokyo', LC_ALL: 'tr_TR.UTF-8' };
    const { bytes } = runCli(createProject(), `plot - -o - --locale zh --format ${format}`, { input: PETS, env });
    expect(bytes.equals(await renderConfusionMatrix(await readPets(), { format, locale: 'zh' }))).toBe(true);
  });

  test('derives the output name without -o', () => {
    const directory = createProject();
    expect(runCli(directory, 'plot pets.csv').stderr).toBe('wrote pets.matrix.png\n');
    expect(existsSync(join(directory, 'pets.matrix.png'))).toBe(true);
  });

  test('--out-dir continues after an invalid file, and disambiguates duplicate names', async () => {
    const directory = createProject();
    mkdirSync(join(directory, 'b'));
    writeFileSync(join(directory, 'b/PETS.csv'), BETTER);
    writeFileSync(join(directory, 'bad.csv'), 'y_true,y_pred\ncat');
    const { status, stderr } = runCli(
      directory,
      'plot bad.csv pets.csv b/PETS.csv better.csv better.csv --out-dir out',
    );
    expect(status).toBe(2);
    expect(stderr).toMatch(/^error: bad.csv, line 2.*\n\[2\/5\] pets.csv/);
    expect(readdirSync(join(directory, 'out'))).toEqual(
      expect.arrayContaining(['b-PETS.png', 'better.png', 'better-2.png']),
    );
    expectFileBytes(join(directory, /pets.csv -> (.*)/.exec(stderr)[1]), await renderConfusionMatrix(await readPets()));
  });
});

describe('report', () => {
  test("prints the library's report as JSON", async () => {
    expect(JSON.parse(runCli(createProject(), 'report pets.csv --format json --beta 2').stdout)).toEqual({
      ...classificationReport(await readPets(), { beta: 2 }),
      passed: true,
      gates: [],
      warnings: [],
      sources: [{ name: 'pets.csv', rowCount: 4, columns: { true: 'y_true', pred: 'y_pred' } }],
    });
  });

  test('exits with 1 and names each failed gate', () => {
    const directory = createProject();
    expect(runCli(directory, 'report pets.csv --min accuracy=0.75 --min recall:dog=1').status).toBe(0);
    const { status, stdout, stderr } = runCli(
      directory,
      'report pets.csv --min accuracy=0.9 --min accuracy=0.1 --min recall:cat=0.8',
    );
    expect([status, stdout.includes('macro avg')]).toEqual([1, true]);
    expect(stderr).toBe(
      'failed: accuracy is 0.7500, below the minimum of 0.9\nfailed: recall of "cat" is 0.5000, below the minimum of 0.8\n',
    );
  });

  test('gates on AUC when scores are given', () => {
    expect(runCli(createProject(), 'report scores.csv --score score --threshold 0.5 --min auc=0.8')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('auc is 0.7500'),
    });
  });

  test('stores a matrix, reads it again, and merges shards', () => {
    const directory = createProject();
    runCli(directory, 'report pets.csv --matrix -o pets.json');
    expect(runCli(directory, 'report pets.json better.csv --merge --matrix --format csv --labels dog,cat').stdout).toBe(
      'true / predicted,dog,cat\ndog,4,0\ncat,1,3\n',
    );
  });

  test('reads NumPy files', () => {
    const directory = createTempDirectory();
    cpSync(resolveProjectPath('test/fixtures/arrays'), directory, { recursive: true });
    expect(
      JSON.parse(runCli(directory, 'report --true true.npy --pred pred-scores.npy --format json').stdout).accuracy,
    ).toBe(4 / 6);
  });

  test.each([
    ['--names a,b,c', 'a,c'],
    ['--names 2=c', '0,c'],
    ['--names a,c', 'a,c'],
    ['--names names.txt', 'x,z'],
    ['--labels 2,0 --names c,a', 'c,a'],
    ['--labels z,x --names names.txt', 'z,x'],
    ['--labels order.txt', '2,0'],
  ])('%s names the classes 0 and 2 %s', (flags, names) => {
    const directory = createProject();
    writeFileSync(join(directory, 'order.txt'), '2\n0\n');
    writeFileSync(join(directory, 'names.txt'), 'x\ny\nz\n');
    expect(runCli(directory, `report coded.csv --matrix --format csv ${flags}`).stdout.split('\n')[0]).toBe(
      `true / predicted,${names}`,
    );
  });
});

test.each([
  ['roc', rocCurve, renderRocCurve],
  ['pr', precisionRecallCurve, renderPrecisionRecallCurve],
])('%s draws a model for each file', async (name, curve, render) => {
  const directory = createTempDirectory({ 'a.csv': SCORES, 'b.csv': SCORES });
  expect(runCli(directory, `${name} a.csv b.csv -o c.pdf --best f2`).status).toBe(0);
  const one = curve({ ...(await readScores(Buffer.from(SCORES))), best: 'f2' });
  expectFileBytes(join(directory, 'c.pdf'), await render({ a: one, b: one }, { format: 'pdf', markBest: true }));
});

test.each([
  'report pets.csv',
  'report pets.csv --matrix',
  'report scores.csv --threshold 0.5',
  'compare pets.csv better.csv',
])('%s replaces its previous output', (args) => {
  const directory = createProject();
  const statuses = ['o.csv', 'o.csv', 'o.json', 'o.json'].map((name) => runCli(directory, `${args} -o ${name}`).status);
  expect(statuses).toEqual([0, 0, 0, 0]);
});

test('compare writes the figure and the table, and exits with 1 on a drop', async () => {
  const directory = createProject();
  expect(runCli(directory, 'compare pets.csv better.csv --max-drop recall=0').status).toBe(0);
  const { status, stdout, stderr } = runCli(
    directory,
    'compare better.csv pets.csv -o c.png --format markdown --max-drop recall=0.02',
  );
  expect(status).toBe(1);
  expect(stdout).toMatch(/^## ❌ FAILED: 1 of 2 gates\n/);
  expect(stdout).toMatch(/^\| cat .*-0.5000/m);
  expect(stderr).toMatch(/^failed: recall of "cat" went from 1.0000 to 0.5000.*\n$/);
  expectFileBytes(
    join(directory, 'c.png'),
    await renderComparison(await readMatrix(Buffer.from(BETTER)), await readPets(), { runNames: ['better', 'pets'] }),
  );
});

test.each([
  ['plot none.csv -o m.png', /none.csv: no such file/],
  ['plot . -o m.png', /inside the input directory/],
  ['plot . -o -', /columns/],
  ['report pets.csv --cmap Blues', /--cmap applies to a figure/],
  ['report pets.csv --normalize true', /--matrix/],
  ['report pets.csv --show y_true', /HTML/],
  ['report pets.csv -o a.md -o ./a.md', /two outputs/],
  ['report pets.csv --errors e.txt', /\.csv or \.jsonl/],
  ['report pets.csv -o pets.csv --force', /also an input/],
  ['report counted.csv --errors e.csv', /counted matrix/],
  ['plot -o m.png', /name a file/],
  ['plot pets.csv -o m.gif', /\.png, \.svg, \.pdf/],
  ['plot pets.csv -o m.png --format svg', /make them agree/],
  ['plot pets.csv -o m.png --cmap green', /--cmap "green" is unknown; did you mean "Greens"/],
  ['plot pets.csv -o m.png --font-size big', /--font-size must be a number/],
  ['plot pets.csv -o m.png --size 1x1', /--size 1x1 cannot hold.*--font-size/],
  ['plot pets.csv -o m.png -o m.pdf', /give it once/],
  ['plot pets.csv -o m.png --colour', /unknown option/],
  ['plot pets.csv -o m.png --fonts pets.csv', /not a font/],
  ['plot pets.csv better.csv -o m.png --out-dir d', /--out-dir/],
  ['plot scores.csv -o m.png --pred score', /--score.*--threshold/],
  ['plot pets.csv -o link.png', /also an input/],
  ['report pets.csv -o pets.csv', /also an input/],
  ['report -o pets.csv better.csv', /is not an output of confmat.*--force/],
  ['compare -o pets.csv better.csv better.csv', /is not an output of confmat.*--force/],
  ['report pets.csv --min acuracy=0.1', /metric "acuracy" is unknown/],
  ['report pets.csv --min recall:cow=0', /class "cow" is unknown/],
  ['report pets.csv --min accuracy=', /METRIC=LIMIT/],
  ['report pets.csv --min auc=0.5', /--score/],
  ['report scores.csv --threshold 0.5 --labels 1,0 --names a,b', /LABEL=NAME/],
  ['roc pets.csv -o m.png', /finite score/],
  ['report -o counted.csv pets.csv', /is not an output of confmat.*--force/],
  ['report -o custom.csv better.csv --true x --pred y', /is not an output of confmat.*--force/],
  ['report coded.csv --labels cow', /class "cow" is unknown; choose from 0, 2\n/],
  ['compare pets.csv coded.csv', /no class in common/],
])('%s is refused in one line, and writes nothing', (args, message) => {
  const directory = createProject();
  symlinkSync('pets.csv', join(directory, 'link.png'));
  const before = readdirSync(directory);
  const { status, stdout, stderr } = runCli(directory, args);
  expect([status, stdout, stderr]).toEqual([2, '', expect.stringMatching(/^error: .*\n$/)]);
  expect(stderr).toMatch(message);
  expect([readdirSync(directory), readFileSync(join(directory, 'pets.csv'), 'utf8')]).toEqual([before, PETS]);
});
