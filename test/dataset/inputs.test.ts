import { expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { readFixture, resolveProjectPath } from '../support/files';

const DIRECTORY = resolveProjectPath('test/fixtures/inputs');

// A case with both values and an error has two readings, and confmat refuses it.
test.each(readFixture('inputs/cases'))('$args', ({ args, error, ...expected }) => {
  const { status, stdout, stderr } = runCli(DIRECTORY, args.startsWith('report') ? `${args} --format json` : args);
  if (error) {
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: .*\n$/)]);
    expect(stderr).toContain(error);
    return;
  }
  expect(status, stderr).toBe(0);
  const { classes, ...report } = JSON.parse(stdout);
  const actual = {
    ...report,
    classCount: classes.length,
    firstRecall: classes[0].recall,
    firstLabel: classes[0].label,
  };
  for (const [name, value] of Object.entries(expected)) {
    expect(actual[name], name).toEqual(typeof value === 'number' ? expect.closeTo(value, 3) : value);
  }
});

test('inspect prints the schema, and its flags give the same report', () => {
  const description = JSON.parse(runCli(DIRECTORY, 'inspect spark-output --format json').stdout);
  expect(description).toMatchObject({
    rows: 4,
    labelType: 'number',
    classes: [0, 1],
    flags: '--true label --pred prediction --score probability --score-labels 0,1',
  });
  const [inferred, stated] = ['', ` ${description.flags}`].map((flags) =>
    runCli(DIRECTORY, `report spark-output${flags}`),
  );
  expect(stated).toEqual(inferred);
  expect(runCli(DIRECTORY, 'inspect counts-freq.csv').stdout).toContain(
    '--true Reference --pred Prediction --weight Freq\n',
  );
});
