import { PDFiumLibrary } from '@hyzyla/pdfium';
import { Resvg } from '@resvg/resvg-js';
import { decodePng } from './images';

const pdfium = await PDFiumLibrary.init();

async function withPage(pdf, read) {
  const document = await pdfium.loadDocument(pdf);
  try {
    return await read(document.getPage(0));
  } finally {
    document.destroy();
  }
}

/** The text and the size in points, as PDFium reads them. */
export function inspectPdf(pdf) {
  return withPage(pdf, (page) => ({ text: page.getText(), ...page.getOriginalSize() }));
}

/** The pixels of a PDF by PDFium, or of an SVG by resvg. */
export async function rasterize(file, format, dpi = 100) {
  if (format === 'svg')
    return decodePng(new Resvg(file, { dpi, background: 'white', font: { loadSystemFonts: false } }).render().asPng());
  return withPage(file, (page) => {
    const [width, height] = Object.values(page.getOriginalSize()).map((points) => Math.round((points * dpi) / 72));
    return page.render({ width, height, render: 'bitmap' });
  });
}
