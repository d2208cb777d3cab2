import { isMainThread } from 'node:worker_threads';
import type * as HarfBuzz from 'harfbuzzjs';
import { LocalRasterizer, type Rasterizer } from './freetype.js';

export interface Engines {
  createRasterizer(bytes: Buffer): Rasterizer;
  harfbuzz: typeof HarfBuzz;
  /** One shaping buffer serves every font, since shaping is synchronous. */
  buffer: HarfBuzz.Buffer;
}

let loading: Promise<Engines> | undefined;

async function importEngines(): Promise<Engines> {
  const harfbuzz = await import('harfbuzzjs');
  // Under the permission model, a thread or process that the host has not allowed is never started.
  const mayDelegate = ['worker', 'child'].every((scope) => process.permission?.has(scope) ?? true);
  const RasterizerClass =
    isMainThread || !mayDelegate ? LocalRasterizer : (await import('./remote-rasterizer.js')).RemoteRasterizer;
  return {
    harfbuzz,
    createRasterizer: (bytes) => new RasterizerClass(bytes),
    buffer: new harfbuzz.Buffer(),
  };
}

/** Loaded at the first render: harfbuzzjs has a top-level await, which `require('confmat')` could not get past. */
export function loadEngines(): Promise<Engines> {
  loading ??= importEngines();
  return loading;
}
