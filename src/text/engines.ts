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
  // The build replaces the package's top-level await with `initialization`.
  const harfbuzz: typeof HarfBuzz & { initialization?: Promise<void> } = await import('harfbuzzjs');
  await harfbuzz.initialization;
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

/** Loaded at the first render, so that a program that only computes metrics compiles no WebAssembly. */
export function loadEngines(): Promise<Engines> {
  loading ??= importEngines();
  return loading;
}
