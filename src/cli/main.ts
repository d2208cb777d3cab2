#!/usr/bin/env node
import { writeSync } from 'node:fs';
import { enableCompileCache, getCompileCacheDir } from 'node:module';
import { version } from '../../package.json';
import { enableCodeCache } from './code-cache.js';

function enableCaches(args: readonly string[]): void {
  // Node's default is in the temporary directory, where another user could plant code. A read-only install has no cache.
  enableCompileCache(`${__dirname}/../node_modules/.cache/confmat`);
  const directory = getCompileCacheDir();
  const entryModule = require.cache[__filename];
  // Each command calls other functions, and so has its own entries.
  const isCommand = /^[a-z]+$/.test(args[0] ?? '') && !args.includes('--help') && !args.includes('-h');
  if (directory && entryModule) enableCodeCache(entryModule, `${directory}/${isCommand ? args[0] : 'help'}-`);
}

if (process.argv.length === 3 && ['--version', '-V'].includes(process.argv[2])) {
  // Loading the commands, or even process.stdout, would take longer than starting Node.
  writeSync(1, `${version}\n`);
} else {
  enableCaches(process.argv.slice(2));
  // A static import would be compiled before the caches are enabled.
  import('./program.js').then(({ runProgram }) => runProgram(version));
}
