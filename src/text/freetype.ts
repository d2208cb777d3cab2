import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type * as FreeType from '@julusian/freetype2';
import { loadNativeModule } from '../core/platform.js';

// Sizes, advances and offsets here are in FreeType's unit, 1/64 of a pixel.

/** How much of each pixel a glyph covers, row by row from the top. `left` and `top` are from the pen, y up. */
export interface GlyphMask {
  angle: number;
  left: number;
  top: number;
  width: number;
  height: number;
  /** Shared with other masks; this one's starts at `offset`. */
  coverage: Uint8Array;
  offset: number;
}

export interface HintedMetrics {
  advance: number;
  top: number;
  bottom: number;
}

const ONE = 0x10000;
// The autohinter's output changes between FreeType builds; a font's own hints do not.
const RENDER = { noAutohint: true, noBitmap: true, render: true };
const UNHINTED = { noHinting: true, noBitmap: true };
const MAX_BITMAP_SIZE = 8192;
const NO_BITMAP = { width: 0, height: 0, buffer: new Uint8Array() };
const SLAB_BYTES = 1 << 14;

let library: typeof FreeType | undefined;
let slab = new Uint8Array();
let slabUsed = 0;

/** A glyph rotated `angle` degrees anticlockwise, with the pen at (dx, dy) inside its pixel. */
export type MaskRequest = [glyph: number, size: number, angle: number, dx: number, dy: number];

/** One font file as FreeType sees it: which characters it has, and their hinted sizes and pixels. */
export interface Rasterizer {
  has(codePoint: number): boolean;
  /** @param isHinted Whether the font may move this glyph's points to suit the pixels. */
  measureGlyph(glyph: number, size: number, isHinted: boolean): HintedMetrics;
  renderMasks(requests: readonly MaskRequest[]): GlyphMask[];
}

function requireFreeType(): typeof FreeType {
  // The binding locates its binary in a way that file tracers, such as Next.js's, cannot follow. They can follow this path.
  existsSync(join(dirname(require.resolve('@julusian/freetype2/package.json')), 'prebuilds'));
  return require('@julusian/freetype2');
}

export class LocalRasterizer implements Rasterizer {
  private readonly face: FreeType.FontFace;
  private size = 0;

  constructor(bytes: Buffer) {
    library ??= loadNativeModule('@julusian/freetype2', requireFreeType);
    this.face = library.NewMemoryFace(bytes);
  }

  has(codePoint: number): boolean {
    return Boolean(this.face.getCharIndex(codePoint));
  }

  measureGlyph(glyph: number, size: number, isHinted: boolean): HintedMetrics {
    this.resize(size);
    if (!isHinted) {
      const { horiAdvance, horiBearingY, height } = this.face.loadGlyph(glyph, UNHINTED).metrics;
      return { advance: Math.round(horiAdvance / 64) * 64, top: horiBearingY, bottom: horiBearingY - height };
    }
    // The binding rounds a hinted glyph's bounds to pixels. A bitmap stretched 64 times upward has them to the unit.
    const stretch = Math.max(1, Math.min(64, Math.floor((MAX_BITMAP_SIZE * 64) / size)));
    this.face.setTransform([0, 0, 0, stretch * ONE], [32, 0]);
    const { metrics, bitmap, bitmapTop } = this.face.loadGlyph(glyph, RENDER);
    const top = bitmapTop ?? 0;
    return {
      advance: metrics.horiAdvance,
      top: (top * 64) / stretch,
      bottom: ((top - (bitmap?.height ?? 0)) * 64) / stretch,
    };
  }

  renderMasks(requests: readonly MaskRequest[]): GlyphMask[] {
    return requests.map((request) => this.renderMask(...request));
  }

  private renderMask(glyph: number, size: number, angle: number, dx: number, dy: number): GlyphMask {
    const cos = Math.round(ONE * Math.cos((angle * Math.PI) / 180));
    const sin = Math.round(ONE * Math.sin((angle * Math.PI) / 180));
    this.resize(size);
    this.face.setTransform(angle === 0 ? undefined : [cos, -sin, sin, cos], [dx, dy]);
    const { bitmap, bitmapLeft, bitmapTop } = this.face.loadGlyph(glyph, RENDER);
    const { width, height, buffer } = bitmap ?? NO_BITMAP;
    // A separate buffer would take several times the memory of a small glyph's pixels.
    if (slabUsed + buffer.length > slab.length)
      [slab, slabUsed] = [new Uint8Array(Math.max(SLAB_BYTES, buffer.length)), 0];
    const offset = slabUsed;
    slab.set(buffer, offset);
    slabUsed += buffer.length;
    return { angle, left: bitmapLeft ?? 0, top: bitmapTop ?? 0, width, height, coverage: slab, offset };
  }

  private resize(size: number): void {
    if (size === this.size) return;
    // setCharSize drops fractions of a point, so the size goes in as the resolution of a one-point font.
    const resolution = Math.round((size * 72) / 64);
    this.face.setCharSize(1, 1, resolution, resolution);
    this.size = size;
  }
}
