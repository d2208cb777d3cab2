import Ajv from 'ajv/dist/2020';
import { describe, expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { resolveProjectPath } from '../support/files';
import { createProject, readText, runJson } from './project';

describe('--config', () => {
  const config = {
    min: { accuracy: 0.9, 'recall:b': 0.5 },
    maxDrop: { accuracy: 0 },
    cmap: 'Blues',
    labelMap: { a: 'cat' },
  };

  test('applies to every command, and flags override it', () => {
    const directory = createProject({ 'c.json': `\ufeff${JSON.stringify(config)}` });
    expect(runCli(directory, 'report base.csv --config c.json').status).toBe(1);
    expect(runJson(directory, 'report base.csv --config c.json --min accuracy=0.7')).toMatchObject({
      passed: true,
      gates: [{ limit: 0.7 }, { limit: 0.5 }],
    });
    expect(runCli(directory, 'plot base.csv --config c.json -o -').bytes).toEqual(
      runCli(directory, 'plot base.csv --cmap Blues --label-map a=cat -o -').bytes,
    );
  });

  test.each([
    ['{ "minn": {} }', /c.json: option "minn" is unknown/],
    ['{ "min": 0.9 }', /c.json: --min must be an object/],
    ['{ "min": ', /c.json: the configuration is not valid JSON/],
    ['null', /must be an object/],
  ])('refuses %s', (content, pattern) => {
    expect(runCli(createProject({ 'c.json': content }), 'report base.csv --config c.json')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(pattern),
    });
  });

  test('has a JSON Schema', () => {
    const validate = new Ajv({ allowUnionTypes: true }).compile(
      JSON.parse(readText(resolveProjectPath(), 'dist/config.schema.json')),
    );
    const example = JSON.parse(readText(resolveProjectPath(), 'examples/text-classifier/confmat.json'));
    expect(
      [config, example, { minn: {} }, { normalize: 'rows' }, { min: { accuracy: 'high' } }].map((value) =>
        validate(value),
      ),
    ).toEqual([true, true, false, false, false]);
  });
});
