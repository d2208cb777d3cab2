import type * as Skia from '@napi-rs/canvas';
import { loadNativeModule } from '../../core/platform.js';

/** Loaded at first use: a matrix as PNG does not need it. */
export function loadSkia(): typeof Skia {
  return loadNativeModule('@napi-rs/canvas', () => require('@napi-rs/canvas'));
}
