import type * as HarfBuzz from 'harfbuzzjs';
import { BoundedCache } from '../core/bounded-cache.js';
import { ConfmatError } from '../core/diagnostics.js';
import { msg } from '../core/message.js';
import type { Engines } from './engines.js';
import type { GlyphMask, HintedMetrics, MaskRequest, Rasterizer } from './freetype.js';

/** A glyph as HarfBuzz placed it, in 1/64 of a pixel. */
export interface ShapedGlyph extends Record<'xAdvance' | 'yAdvance' | 'xOffset' | 'yOffset', number> {
  id: number;
  /** Where its characters start in the text. */
  cluster: number;
}

/** A glyph at one size. */
export interface SizedGlyph extends HintedMetrics {
  /** Unique in the process, to key caches by. */
  serial: number;
  face: Face;
  id: number;
  size: number;
  unhintedAdvance: number;
}

/** In ems. */
export interface LineSpacing {
  ascent: number;
  descent: number;
  gap: number;
}

let nextSerial = 0;

/** One font file. Sizes are in 1/64 of a pixel to the em. */
export class Face {
  readonly serial = nextSerial++;
  private readonly rasterizer: Rasterizer;
  private readonly glyphs = new BoundedCache<number, SizedGlyph>(8192);
  private harfbuzzFont?: HarfBuzz.Font;
  private scale = 0;
  private lineSpacing?: LineSpacing;
  private hinted?: boolean;

  /** @internal HarfBuzz's declarations do not compile in a user's project. */
  constructor(
    private readonly engines: Engines,
    readonly path: string,
    readonly bytes: Buffer,
  ) {
    this.rasterizer = this.withFontErrors(() => engines.createRasterizer(bytes));
  }

  has(codePoint: number): boolean {
    return this.rasterizer.has(codePoint);
  }

  get unitsPerEm(): number {
    return this.font.face.upem;
  }

  get postScriptName(): string {
    const { face } = this.font;
    const entry = face.listNames().find(({ nameId }) => nameId === 6);
    return entry ? face.getName(entry.nameId, entry.language) : '';
  }

  hasTable(tag: string): boolean {
    return this.font.face.referenceTable(tag) !== undefined;
  }

  /** The typographic metrics of the OS/2 table where there is one, as in matplotlib. */
  get spacing(): LineSpacing {
    if (!this.lineSpacing) {
      const os2 = this.font.face.referenceTable('OS/2');
      const table = os2 && os2.length >= 74 ? os2.subarray(68) : this.font.face.referenceTable('hhea')?.subarray(4);
      const read = (offset: number): number => Buffer.from(table ?? []).readInt16BE(offset) / this.unitsPerEm;
      this.lineSpacing = this.withFontErrors(() => ({ ascent: read(0), descent: -read(2), gap: read(4) }));
    }
    return this.lineSpacing;
  }

  /** Shapes part of a text; the rest is its context. Glyphs come from left to right. */
  shape(text: string, start: number, end: number, rightToLeft: boolean, size: number): ShapedGlyph[] {
    const { harfbuzz, buffer } = this.engines;
    buffer.clearContents();
    buffer.addText(text, start, end - start);
    buffer.setDirection(rightToLeft ? harfbuzz.Direction.RTL : harfbuzz.Direction.LTR);
    buffer.guessSegmentProperties();
    harfbuzz.shape(this.getScaledFont(size), buffer);
    const positions = buffer.getGlyphPositions();
    return buffer.getGlyphInfos().map(({ codepoint, cluster }, i) => {
      const { xAdvance, yAdvance, xOffset, yOffset } = positions[i];
      return { id: codepoint, cluster, xAdvance, yAdvance, xOffset, yOffset };
    });
  }

  getGlyph(id: number, size: number): SizedGlyph {
    const key = size * 0x10000 + id;
    const cached = this.glyphs.get(key);
    if (cached) return cached;
    const { advance, top, bottom } = this.withFontErrors(() => this.rasterizer.measureGlyph(id, size, this.isHinted));
    const unhintedAdvance = this.getScaledFont(size).glyphHAdvance(id);
    return this.glyphs.set(key, { serial: nextSerial++, face: this, id, size, advance, top, bottom, unhintedAdvance });
  }

  renderMasks(requests: readonly MaskRequest[]): GlyphMask[] {
    return this.withFontErrors(() => this.rasterizer.renderMasks(requests));
  }

  /** SVG path data in font units, y up. */
  getOutline(id: number): string {
    return this.getScaledFont(this.unitsPerEm).glyphToPath(id);
  }

  /** In font units. */
  getDesignAdvance(id: number): number {
    return this.getScaledFont(this.unitsPerEm).glyphHAdvance(id);
  }

  /** False for a TrueType font with no glyph instructions that does not ask for whole sizes either, such as Noto's. */
  private get isHinted(): boolean {
    const readField = (tag: string, offset: number): number =>
      Buffer.from(this.font.face.referenceTable(tag) ?? []).readUInt16BE(offset);
    this.hinted ??= !this.hasTable('glyf') || readField('maxp', 26) > 0 || (readField('head', 16) & 8) > 0;
    return this.hinted;
  }

  private get font(): HarfBuzz.Font {
    const { harfbuzz } = this.engines;
    this.harfbuzzFont ??= new harfbuzz.Font(new harfbuzz.Face(new harfbuzz.Blob(this.bytes)));
    return this.harfbuzzFont;
  }

  private getScaledFont(size: number): HarfBuzz.Font {
    if (size !== this.scale) this.font.setScale(size, size);
    this.scale = size;
    return this.font;
  }

  private withFontErrors<Result>(read: () => Result): Result {
    try {
      return read();
    } catch (cause) {
      if (cause instanceof ConfmatError) throw cause;
      throw createFontError(this.path, `the file is damaged or is not a font (${(cause as Error).message})`);
    }
  }
}

export function createFontError(path: string, cause: string): ConfmatError {
  return new ConfmatError(
    'INVALID_FONT',
    msg`cannot use the font ${JSON.stringify(path)}: ${cause}; give {fonts} a complete TrueType or OpenType file`,
  );
}
