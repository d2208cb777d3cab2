import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createTempDirectory } from '../support/files';

/** Writes files, whose names may have directories. Returns a function from a name to its path. */
export function writeFiles(files) {
  const directory = createTempDirectory();
  const getPath = (name = '') => join(directory, name);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(getPath(name)), { recursive: true });
    writeFileSync(getPath(name), content);
  }
  return getPath;
}

export const toJsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

export const listOutcomes = ({ classes }) => classes.map(({ label, tp, fp, fn }) => [label, tp, fp, fn]);
