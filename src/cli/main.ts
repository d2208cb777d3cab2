#!/usr/bin/env node
import { writeSync } from 'node:fs';
import { enableCompileCache } from 'node:module';
import { version } from '../../package.json';

if (process.argv.length === 3 && ['--version', '-V'].includes(process.argv[2])) {
  // Loading the commands, or even process.stdout, would take longer than starting Node.
  writeSync(1, `${version}\n`);
} else {
  // Node's default is in the temporary directory, where another user could plant code. A read-only install has no cache.
  enableCompileCache(`${__dirname}/../node_modules/.cache/confmat`);
  // A static import would be compiled before the cache is enabled.
  import('./program.js').then(({ runProgram }) => runProgram(version));
}
