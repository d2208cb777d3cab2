import { copyFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const { resolve } = createRequire(import.meta.url);

// Compiled synchronously: V8 compiles each function at its first call, and a background task would only add latency.
const HARFBUZZ_INITIALIZATION = `export const initialization = createHarfBuzz({
  instantiateWasm(imports, onInstantiated) {
    const bytes = require('node:fs').readFileSync(require('node:path').join(__dirname, 'harfbuzz.wasm'));
    const module = new WebAssembly.Module(bytes);
    onInstantiated(new WebAssembly.Instance(module, imports), module);
  },
}).then(init);`;

/** Each is `[module, search, replacement]`. */
const PATCHES = [
  // CommonJS has no top-level await, and starting the ES module loader would slow the first render.
  [/harfbuzzjs.dist.index\.mjs$/, 'init(await createHarfBuzz());', HARFBUZZ_INITIALIZATION],
  [
    /harfbuzzjs.dist.harfbuzz\.js$/,
    'const{createRequire}=await import("module");var require=createRequire(import.meta.url)',
    '',
  ],
  // Converting a built-in module to an ES module namespace would load the modules behind its lazy properties.
  [/commander.lib.command\.js$/, "import fs from 'node:fs';", "const fs = require('node:fs');"],
  [/commander.lib.command\.js$/, "import process from 'node:process';", ''],
  // Only executable subcommands need this module, which loads net and dgram.
  [
    /commander.lib.command\.js$/,
    "import childProcess from 'node:child_process';",
    "const childProcess = { spawn: (...args) => require('node:child_process').spawn(...args) };",
  ],
];

/** Plugins that adapt bundled dependencies for a fast start. The build fails if an upgrade invalidates a patch. */
export const DEPENDENCY_PLUGINS = [
  ...PATCHES.map(([id, search, replacement]) => ({
    name: 'patch-dependency',
    transform: {
      filter: { id },
      handler(code, path) {
        if (!code.includes(search)) throw new Error(`${path} does not contain ${search}; update its entry in PATCHES`);
        return code.replace(search, replacement);
      },
    },
  })),
  // The bundled wrapper needs the binary of its own version.
  {
    name: 'copy-harfbuzz',
    writeBundle: () => copyFileSync(resolve('harfbuzzjs/dist/harfbuzz.wasm'), 'dist/harfbuzz.wasm'),
  },
];
