import type { Format } from '../core/image-formats.js';
import type { Scene } from '../scene/scene.js';
import { encodePng } from './png/encode-png.js';
import { rasterizeScene } from './raster/rasterize.js';

export async function renderScene(scene: Scene, format: Format, signal?: AbortSignal): Promise<Buffer> {
  switch (format) {
    case 'png':
      return encodePng(rasterizeScene(scene), signal);
    case 'svg':
      return (await import('./svg.js')).renderSvg(scene);
    case 'pdf':
      return (await import('./pdf/pdf.js')).renderPdf(scene);
    case 'tiff':
      return (await import('./encode-tiff.js')).encodeTiff(rasterizeScene(scene), signal);
    case 'jpeg':
    case 'webp':
      return (await import('./encode-with-skia.js')).encodeWithSkia(rasterizeScene(scene), format, signal);
  }
}
