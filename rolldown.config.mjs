import { chmodSync, copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { defineConfig } from 'rolldown';
import { minifySync, transformSync } from 'rolldown/utils';
import { createChunkNamer } from './rolldown.chunks.mjs';
import { DEPENDENCY_PLUGINS } from './rolldown.patches.mjs';

const { resolve } = createRequire(import.meta.url);
const { dependencies, peerDependencies, engines } = JSON.parse(readFileSync('package.json', 'utf8'));

// Dev dependencies are bundled. So is the wrapper of harfbuzzjs, which stays a dependency for its subsetter.
const BUNDLED_DEPENDENCIES = ['harfbuzzjs'];

// The font packages hold every weight and are huge, so only these files ship.
const FONT_FILES = {
  'DejaVuSans.ttf': 'dejavu-fonts-ttf/ttf/DejaVuSans.ttf',
  'DejaVuSans.LICENSE': 'dejavu-fonts-ttf/LICENSE',
  'Tinos.ttf': '@expo-google-fonts/tinos/400Regular/Tinos_400Regular.ttf',
  'Tinos.LICENSE': '@expo-google-fonts/tinos/LICENSE_FONT',
  'Arimo.ttf': '@expo-google-fonts/arimo/400Regular/Arimo_400Regular.ttf',
  'Arimo.LICENSE': '@expo-google-fonts/arimo/LICENSE_FONT',
  'NotoSansSC.ttf': '@expo-google-fonts/noto-sans-sc/400Regular/NotoSansSC_400Regular.ttf',
  'NotoSansSC.LICENSE': '@expo-google-fonts/noto-sans-sc/LICENSE_FONT',
  'NotoSansKR.ttf': '@expo-google-fonts/noto-sans-kr/400Regular/NotoSansKR_400Regular.ttf',
  'NotoSansKR.LICENSE': '@expo-google-fonts/noto-sans-kr/LICENSE_FONT',
  'NotoEmoji.ttf': '@expo-google-fonts/noto-emoji/400Regular/NotoEmoji_400Regular.ttf',
  'NotoEmoji.LICENSE': '@expo-google-fonts/noto-emoji/LICENSE_FONT',
};

function copyFonts() {
  mkdirSync('fonts', { recursive: true });
  for (const [name, source] of Object.entries(FONT_FILES)) copyFileSync(resolve(source), `fonts/${name}`);
}

async function writeConfigSchema() {
  const schema = await createRequire(import.meta.url)('./dist/config-file.js').createConfigSchema();
  writeFileSync('dist/config.schema.json', `${JSON.stringify(schema, null, 2)}\n`);
}

/** It precedes every `require` of an entry, since an older Node fails on their syntax with a message that names no cause. */
function createVersionCheck({ name, isEntry }) {
  if (!isEntry || !['index', 'metrics', 'cli'].includes(name)) return '';
  const major = /\d+/.exec(engines.node)[0];
  const message = `'confmat needs Node.js ${major} or later, and this is ' + process.version + '; upgrade Node.js'`;
  const fail =
    name === 'cli' ? `console.error('error: ' + ${message}); process.exit(2);` : `throw new Error(${message});`;
  return `if (parseInt(process.versions.node, 10) < ${major}) { ${fail} }`;
}

/** Turns `FILE?raw` into a string: the HTML report's script as minified JavaScript, or its styles without comments. */
function loadPageAsset(id) {
  const path = id.slice(0, -'?raw'.length);
  const source = readFileSync(path, 'utf8');
  const text = path.endsWith('.css')
    ? source.replace(/\/\*.*?\*\//gs, '').replace(/\s+/g, ' ')
    : minifySync('page.js', transformSync(path, source).code).code;
  return { code: `export default ${JSON.stringify(text)};`, moduleType: 'js' };
}

// One CommonJS build serves `import` and `require` alike: a program never holds two copies of a class or a font,
// and the CLI starts sooner than it would as an ES module.
export default defineConfig({
  input: {
    index: 'src/index.ts',
    metrics: 'src/metrics/index.ts',
    cli: 'src/cli/main.ts',
    'config-file': 'src/cli/config-file.ts',
    'freetype-host': 'src/text/freetype-host.ts',
    'count-worker': 'src/api/count-worker.ts',
    'scan-worker': 'src/dataset/scan/scan-worker.ts',
    // An ES module that is slow to load: as a file of its own it can be required, and only when a table needs it.
    'string-width': resolve('string-width'),
  },
  platform: 'node',
  preserveEntrySignatures: 'allow-extension',
  makeAbsoluteExternalsRelative: false,
  external: (id) =>
    !BUNDLED_DEPENDENCIES.includes(id) &&
    [...Object.keys({ ...dependencies, ...peerDependencies }), 'confmat', './string-width.js'].some(
      (name) => id === name || id.startsWith(`${name}/`),
    ),
  output: {
    dir: 'dist',
    format: 'cjs',
    exports: 'named',
    cleanDir: true,
    chunkFileNames: 'chunk-[name].js',
    codeSplitting: { groups: [{ name: createChunkNamer(), debugName: 'uses', includeDependenciesRecursively: false }] },
    comments: false,
    // V8 stores ASCII source in one byte a character. Names and lines stay, for stack traces.
    minify: { compress: false, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
    intro: createVersionCheck,
  },
  plugins: [
    ...DEPENDENCY_PLUGINS,
    {
      name: 'inline-page-assets',
      resolveId: { filter: { id: /\?raw$/ }, handler: (id, importer) => join(dirname(importer), id) },
      load: { filter: { id: /\?raw$/ }, handler: loadPageAsset },
    },
    { name: 'copy-fonts', writeBundle: copyFonts },
    { name: 'write-config-schema', writeBundle: writeConfigSchema },
    { name: 'make-runnable', writeBundle: () => chmodSync('dist/cli.js', 0o755) },
  ],
});
