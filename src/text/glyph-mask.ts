import { BoundedCache } from '../core/bounded-cache.js';
import type { SizedGlyph } from './face.js';
import type { GlyphMask } from './freetype.js';

const OVERHEAD_BYTES = 130;

const maskCache = new BoundedCache<number, GlyphMask>(5e6, (mask) => OVERHEAD_BYTES + mask.width * mask.height);

/** A glyph rotated `angle` degrees, with the pen `dx` and `dy` 64ths into its pixel. */
export interface GlyphPose {
  glyph: SizedGlyph;
  angle: number;
  dx: number;
  dy: number;
}

/** A number is the fastest key. All angles but zero share one, and seldom have the same offset in a pixel. */
function getKey({ glyph, angle, dx, dy }: GlyphPose): number {
  return glyph.serial * 8192 + (angle === 0 ? 0 : 4096) + dx * 64 + dy;
}

/** The pixels of each glyph. Those not in the cache are rendered in one batch a font, which in a worker is one round trip. */
export function getGlyphMasks(poses: readonly GlyphPose[]): GlyphMask[] {
  const missing = new Map<string, GlyphPose & { indices: number[] }>();
  const masks = poses.map((pose, index) => {
    const cached = maskCache.get(getKey(pose));
    if (cached?.angle !== pose.angle)
      missing
        .getOrInsertComputed(`${getKey(pose)} ${pose.angle}`, () => ({ ...pose, indices: [] }))
        .indices.push(index);
    return cached as GlyphMask;
  });
  if (missing.size === 0) return masks;
  for (const [face, batch] of Map.groupBy(missing.values(), ({ glyph }) => glyph.face)) {
    const rendered = face.renderMasks(batch.map(({ glyph, angle, dx, dy }) => [glyph.id, glyph.size, angle, dx, dy]));
    for (const [i, pose] of batch.entries()) {
      maskCache.set(getKey(pose), rendered[i]);
      for (const index of pose.indices) masks[index] = rendered[i];
    }
  }
  return masks;
}
