import { mkdirSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { resolveProjectPath } from '../support/files';
import { compareWithSnapshot, computeCoarseDifference, decodePng } from '../support/images';
import { rasterize } from '../support/vector';
import { GALLERY } from './cases';

// `npm run snapshots` draws these again. Look at each that changed.
const isUpdating = import.meta.env.MODE === 'update';

describe.each(
  Object.values(GALLERY)
    .flat()
    .map(([name, , render, options, warning]) => ({ name, render, options, warning })),
)('$name', ({ name, render, options, warning }) => {
  const renderAs = (format) => render({ ...options, format, onWarning: () => {} });

  test('matches its snapshot', async () => {
    const warnings = [];
    const png = await render({ ...options, onWarning: (message) => warnings.push(message) });
    if (isUpdating) {
      mkdirSync(resolveProjectPath('snapshots/gallery'), { recursive: true });
      writeFileSync(resolveProjectPath('snapshots/gallery', `${name}.png`), png);
    }
    expect(warnings).toEqual(warning ? [expect.stringMatching(warning)] : []);
    expect(compareWithSnapshot(png, `gallery/${name}`)).toBe(0);
  });

  test.each(['svg', 'pdf'])("has the PNG's layout as %s", async (format) => {
    const [png, file] = [decodePng(await renderAs('png')), await renderAs(format)];
    const raster = await rasterize(file, format, options?.dpi ?? { paper: 300, dark: 150 }[options?.theme]);
    expect(Math.abs(raster.width - png.width) + Math.abs(raster.height - png.height)).toBeLessThanOrEqual(2);
    // Of 255, over squares of 16 pixels: an edge may snap a pixel or two away, which is 16 each.
    expect(computeCoarseDifference(raster, png, 16)).toBeLessThan(40);
    expect((await renderAs(format)).equals(file)).toBe(true);
  });

  test('embeds subsets of its fonts in PDF, none as Type 3', async () => {
    const pdf = (await renderAs('pdf')).toString('latin1');
    const fontCount = pdf.match(/\/Subtype ?\/CIDFontType2/g).length;
    for (const pattern of [/\/FontFile2/g, /\/ToUnicode/g, /\/FontName ?\/[A-Z]{6}\+/g])
      expect(pdf.match(pattern)).toHaveLength(fontCount);
    expect(pdf).not.toContain('/Type3');
  });
});

test('the gallery page shows these cases', async () => {
  const formatEntry = ([name, caption, , options = {}]) => {
    const displayedOptions = {
      ...options,
      ...(options.fonts && { fonts: options.fonts.map((path) => basename(path)) }),
    };
    const code =
      Object.keys(displayedOptions).length > 0
        ? `\`${inspect(displayedOptions, { breakLength: Infinity })}\``
        : 'No options.';
    return `### ${caption}\n\n${code}\n\n![${caption}](../snapshots/gallery/${name}.png)\n`;
  };
  const page = [
    '# Gallery\n',
    'Each picture is a snapshot test, shown with its [options](library.md#options). The digits, irises and tumours are real\n' +
      'predictions from `examples/data/`; the other counts are invented. `npm run snapshots` writes this page.\n',
    ...Object.entries(GALLERY).flatMap(([heading, cases]) => [`## ${heading}\n`, ...cases.map(formatEntry)]),
  ];
  await expect(page.join('\n')).toMatchFileSnapshot(resolveProjectPath('docs/gallery.md'));
});
