import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runCli } from '../support/cli';
import { createTempDirectory } from '../support/files';

export const SLICES = 'id,lang,text,y_true,y_pred\n1,en,one,a,a\n2,en,=two,b,b\n3,fr,three,a,b\n4,fr,four,b,b\n';
export const CHANGED = 'id,lang,text,y_true,y_pred\n4,fr,four,b,b\n3,fr,three,a,a\n2,en,=two,b,a\n1,en,one,a,a\n';

export const createProject = (files = {}) => createTempDirectory({ 'base.csv': SLICES, 'new.csv': CHANGED, ...files });
export const readText = (directory, name) => readFileSync(join(directory, name), 'utf8');
export const runJson = (directory, args) => JSON.parse(runCli(directory, `${args} --format json`).stdout);
