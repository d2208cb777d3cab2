import { readFile } from 'node:fs/promises';
import { createFileError } from '../core/file-error.js';
import { formatInteger } from '../core/format-value.js';

export interface FigureCheck {
  matches: boolean;
  /** What differs; absent if the figure matches. */
  message?: string;
  /** For two PNG images of one size. */
  differentPixels?: number;
  /** A PNG with the differing pixels in red. If the figure is a PNG that cannot be compared, the figure itself. */
  diff?: Buffer;
}

function isPng(bytes: Buffer): boolean {
  return bytes.toString('latin1', 0, 4) === '\x89PNG';
}

async function comparePixels(figure: Buffer, stored: Buffer): Promise<FigureCheck> {
  const [{ PNG }, { default: pixelmatch }] = await Promise.all([import('pngjs'), import('pixelmatch')]);
  const actual = PNG.sync.read(figure);
  let expected: typeof actual;
  try {
    expected = PNG.sync.read(stored);
  } catch {
    return { matches: false, message: 'is not a valid PNG', diff: figure };
  }
  const { width, height } = actual;
  if (width !== expected.width || height !== expected.height) {
    return {
      matches: false,
      message: `differs in size: the file is ${expected.width} × ${expected.height} pixels, and the figure ${width} × ${height}`,
      diff: figure,
    };
  }
  const diff = new PNG({ width, height });
  // The default threshold and anti-aliasing detection could each hide a changed digit.
  const differentPixels = pixelmatch(actual.data, expected.data, diff.data, width, height, {
    threshold: 0,
    includeAA: true,
  });
  if (differentPixels === 0) return { matches: true, differentPixels };
  return {
    matches: false,
    message: `differs in ${formatInteger(differentPixels)} pixels`,
    differentPixels,
    diff: PNG.sync.write(diff),
  };
}

/**
 * Compares a figure with a stored one, for a snapshot test: by pixels for PNG, and by bytes otherwise. Nothing is written.
 * @param figure The result of a render call.
 * @param expected The path of the stored figure, or its bytes. A missing file does not match.
 * @returns Whether they match, and for PNG a diff image.
 * @throws ConfmatError if the file exists and cannot be read.
 * @example
 * const { matches, diff } = await checkFigure(await renderConfusionMatrix(matrix), 'matrix.png');
 */
export async function checkFigure(figure: Buffer, expected: string | URL | Buffer): Promise<FigureCheck> {
  const stored = Buffer.isBuffer(expected)
    ? expected
    : await readFile(expected).catch((cause) =>
        cause.code === 'ENOENT' ? undefined : Promise.reject(createFileError('read', String(expected), cause)),
      );
  if (stored?.equals(figure)) return { matches: true };
  if (stored && isPng(figure)) return comparePixels(figure, stored);
  return {
    matches: false,
    message: stored ? 'differs in its bytes' : 'does not exist',
    diff: isPng(figure) ? figure : undefined,
  };
}
