#!/usr/bin/env node
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';

// Node's default is in the temporary directory, where another user could plant code. A read-only install runs without a cache.
enableCompileCache(join(__dirname, '../node_modules/.cache/confmat'));
// A static import would be compiled before the cache is on.
import('./program.js').then(({ runProgram }) => runProgram());
