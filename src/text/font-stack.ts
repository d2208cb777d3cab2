import { readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { BoundedCache } from '../core/bounded-cache.js';
import { MAX_FONT_BYTES } from '../core/limits.js';
import { type Engines, loadEngines } from './engines.js';
import { createFontError, Face } from './face.js';
import { FAMILY_FILES, type FontFamily } from './font-families.js';
import type { Typesetter } from './math.js';

const FALLBACK_FILES = [FAMILY_FILES.dejavu, 'NotoSansSC.ttf', 'NotoSansKR.ttf', 'NotoEmoji.ttf'];

const bundledFaces = new Map<string, Face>();
const userFaces = new BoundedCache<string, Face>(8);
const stackCache = new BoundedCache<string, FontStack>(8);
let nextSerial = 0;

/** The caller's fonts, then the bundled ones. System fonts are never used. */
export class FontStack {
  readonly serial = nextSerial++;
  /** Whether ASCII text needs no fallback. */
  readonly coversAscii: boolean;
  private readonly bundledFiles: readonly string[];

  /** @internal */
  constructor(
    private readonly engines: Engines,
    private readonly faces: readonly Face[],
    family: FontFamily,
    /** Set if text between dollar signs is TeX. */
    readonly typeset?: Typesetter | undefined,
  ) {
    this.bundledFiles = [...new Set([FAMILY_FILES[family], ...FALLBACK_FILES])];
    this.coversAscii = Array.from({ length: 95 }, (_, i) => 32 + i).every((code) => this.primary.has(code));
  }

  get primary(): Face {
    return this.getFace(0);
  }

  /** The first font that has all of these characters. A fallback is opened only when the search reaches it. */
  findFace(codePoints: readonly number[]): Face | undefined {
    for (let i = 0; i < this.faces.length + this.bundledFiles.length; i++) {
      const face = this.getFace(i);
      if (codePoints.every((codePoint) => face.has(codePoint))) return face;
    }
    return undefined;
  }

  private getFace(index: number): Face {
    if (index < this.faces.length) return this.faces[index];
    return bundledFaces.getOrInsertComputed(this.bundledFiles[index - this.faces.length], (fileName) => {
      const path = join(dirname(require.resolve('confmat/package.json')), 'fonts', fileName);
      return new Face(this.engines, path, readFileSync(path));
    });
  }
}

/** Changes when the file does, so that a font replaced on disk is read again. */
function getFileVersion(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw createFontError(path, 'the file does not exist');
  if (stats.size > MAX_FONT_BYTES) throw createFontError(path, `the file is larger than ${MAX_FONT_BYTES / 1e6} MB`);
  return `${resolve(path)}\0${stats.size}\0${stats.mtimeMs}\0`;
}

function openUserFace(engines: Engines, path: string): Face {
  const face = new Face(engines, path, readFileSync(path));
  if (face.hasTable('glyf') || face.hasTable('CFF ')) return face;
  throw createFontError(path, 'the font has no TrueType or CFF outlines (WOFF, bitmap and CFF2 fonts are not read)');
}

export async function loadFonts(
  paths: readonly string[],
  family: FontFamily,
  typeset?: Typesetter,
): Promise<FontStack> {
  const engines = await loadEngines();
  const versions = paths.map(getFileVersion);
  const getFace = (version: string, i: number): Face =>
    userFaces.get(version) ?? userFaces.set(version, openUserFace(engines, paths[i]));
  const key = `${family} ${typeset !== undefined} ${versions.join('')}`;
  return stackCache.get(key) ?? stackCache.set(key, new FontStack(engines, versions.map(getFace), family, typeset));
}
