import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

export const resolveProjectPath = (...parts) => join(import.meta.dirname, '../..', ...parts);

export const SERIF_FONT_PATH = resolveProjectPath('node_modules/dejavu-fonts-ttf/ttf/DejaVuSerif.ttf');

/** JSON cannot hold NaN or Infinity, and Python writes null for what is left out. */
export function readFixture(name) {
  const revive = (_, value) => (value === 'NaN' || value === 'Infinity' ? Number(value) : (value ?? undefined));
  return JSON.parse(readFileSync(resolveProjectPath('test/fixtures', `${name}.json`), 'utf8'), revive);
}

/** A directory with these files, deleted after the test. */
export function createTempDirectory(files = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'confmat-test-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(directory, name), content);
  return directory;
}
