import { globSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { resolveProjectPath } from './support/files';

const SOURCE_DIRECTORY = resolveProjectPath('src');
const listDirectories = (path) =>
  readdirSync(path, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
const LAYERS = listDirectories(SOURCE_DIRECTORY);

/** The table of docs/architecture.md: the layers that each layer may import. */
function readAllowedImports() {
  const page = readFileSync(resolveProjectPath('docs/architecture.md'), 'utf8');
  const rows = [...page.matchAll(/^\| `(\w+)\/` \|.*\|(.*)\|$/gm)].map(([, layer, cell]) => {
    const listed = cell.includes('all but cli') ? LAYERS.filter((name) => name !== 'cli') : cell.match(/\w+/g);
    return [layer, new Set([layer, 'core', ...(listed ?? [])])];
  });
  return new Map(rows);
}

/** Every import of a source file. `values` are the imported names that exist at run time. */
function listImports(file) {
  const text = readFileSync(join(SOURCE_DIRECTORY, file), 'utf8');
  const statements = text.matchAll(
    /^(?:import|export) (type )?([^;']*?) from '([^']+)';|\b(?:import|require)\('([^']+)'\)/gm,
  );
  return [...statements].map(([, isTypeOnly, clause = '*', staticPath, dynamicPath]) => {
    const specifier = staticPath ?? dynamicPath;
    const names = clause.replace(/[{}]/g, '').split(',');
    return {
      file,
      layer: file.split('/')[0],
      target: specifier.startsWith('.') ? join(dirname(file), specifier) : specifier,
      values: isTypeOnly ? [] : names.map((name) => name.trim()).filter((name) => name && !name.startsWith('type ')),
    };
  });
}

const IMPORTS = globSync('*/**/*.ts', { cwd: SOURCE_DIRECTORY }).flatMap((file) =>
  listImports(file.replaceAll('\\', '/')),
);
const formatImport = ({ file, target }) => `${file} imports ${target}`;

test('each layer imports only what the architecture page allows', () => {
  const allowed = readAllowedImports();
  expect([...allowed.keys()].sort()).toEqual(LAYERS);
  const violations = IMPORTS.filter(({ layer, target, values }) => {
    const [targetLayer] = target.split(/[\\/]/);
    if (!LAYERS.includes(targetLayer) || allowed.get(layer).has(targetLayer)) return false;
    if (layer === 'cli') return !values.every((name) => /(_OPTIONS?|FORMATS)$/.test(name));
    return layer !== 'scene' || values.length > 0;
  });
  expect(IMPORTS.length).toBeGreaterThan(1000);
  expect(violations.map(formatImport)).toEqual([]);
});

test('the layers of confmat/metrics use no file and no native code', () => {
  const violations = IMPORTS.filter(
    ({ layer, target }) =>
      ['labels', 'stats', 'metrics', 'tasks'].includes(layer) &&
      /^(node:(fs|child_process|net)|@napi-rs|@julusian)/.test(target),
  );
  expect(violations.map(formatImport)).toEqual([]);
});

test('test/ mirrors src/', () => {
  const testOnly = ['bench', 'fixtures', 'gallery', 'install', 'invariants', 'load', 'oracle', 'simulation', 'support'];
  expect(
    listDirectories(resolveProjectPath('test')).filter((name) => !testOnly.includes(name) && !LAYERS.includes(name)),
  ).toEqual([]);
});

test('no message starts with "it" or "there"', () => {
  const messages = globSync('**/*.ts', { cwd: SOURCE_DIRECTORY }).flatMap((file) => {
    const text = readFileSync(join(SOURCE_DIRECTORY, file), 'utf8');
    return [...text.matchAll(/(?<![\w}])['`](?:it|there) .{0,40}/g)].map(([message]) => `${file}: ${message}`);
  });
  expect(messages).toEqual([]);
});
