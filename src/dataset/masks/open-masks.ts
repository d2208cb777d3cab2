import { createInputError, createLimitError, withErrorContext } from '../../core/diagnostics.js';
import { formatInteger } from '../../core/format-value.js';
import { MAX_BINARY_BYTES } from '../../core/limits.js';
import { NPY_MAGIC, parseNpy } from '../../io/npy.js';
import { getFileStats, readFileRange } from '../../io/source.js';
import type { Table } from '../../io/table.js';
import { convertArrayToMask, LazyMask, type Mask } from '../../tasks/segmentation/mask.js';
import {
  createImageTable,
  type ImageFile,
  type ImageFilePair,
  listImageFiles,
  pairImageFiles,
} from '../image-files.js';
import type { ReadOptions } from '../read-options.js';
import { decodePng, PNG_MAGIC } from './decode-png.js';

const MASK_FILES = { description: 'PNG or .npy masks', extension: /\.(png|npy)$/i };

function readMask({ path, size }: ImageFile): Mask {
  if (size > MAX_BINARY_BYTES) {
    throw createLimitError(
      `the mask exceeds the limit of ${formatInteger(MAX_BINARY_BYTES / 1e6)} MB; split it into tiles`,
    );
  }
  const bytes = readFileRange(path, { start: 0, end: size });
  const magic = bytes.toString('latin1', 0, PNG_MAGIC.length);
  if (magic === PNG_MAGIC) return decodePng(bytes);
  if (magic.startsWith(NPY_MAGIC)) return convertArrayToMask(parseNpy(path, bytes));
  throw createInputError('the mask is neither PNG nor .npy data; save it in one of these lossless formats');
}

function listPairs(truePath: string, predictedPaths: readonly string[], options: ReadOptions): ImageFilePair[] {
  const [truth, predicted] = [truePath, predictedPaths[0]].map((path) => ({ path, stats: getFileStats(path) }));
  if (truth.stats.isFile() && predicted.stats.isFile() && predictedPaths.length === 1) {
    return [
      {
        id: '1',
        truth: { path: truePath, size: truth.stats.size },
        predicted: { path: predicted.path, size: predicted.stats.size },
      },
    ];
  }
  const pairs = pairImageFiles(
    listImageFiles([truePath], MASK_FILES, options),
    listImageFiles(predictedPaths, MASK_FILES, options),
  );
  if (pairs.length === 0) throw createInputError(`${truePath} has no ${MASK_FILES.description}`);
  const unpaired = pairs.filter((pair) => !pair.truth || !pair.predicted);
  if (unpaired.length === 0) return pairs;
  const [first] = unpaired;
  const others = unpaired.length > 1 ? ` (${formatInteger(unpaired.length)} files are unpaired)` : '';
  throw createInputError(
    `${first.truth ? predictedPaths.join(', ') : truePath} has no mask with the same name${others}; add it, or remove this file`,
    { file: (first.truth ?? first.predicted)?.path },
  );
}

/** Directories of masks, paired by file name; or one pair of files. A mask is decoded when its task asks for it. */
export function openMasks(truePath: string, predictedPaths: readonly string[], options: ReadOptions): Table {
  const createCell = (file: ImageFile | undefined): LazyMask | undefined =>
    file && new LazyMask(file.path, () => withErrorContext({ file: file.path }, () => readMask(file)));
  const description = { name: predictedPaths.join(', '), format: `masks, joined with ${truePath} by file name` };
  return createImageTable(description, listPairs(truePath, predictedPaths, options), createCell, options);
}
