import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { addErrorLocation, createInputError, createLimitError, emitWarning } from '../../core/diagnostics.js';
import { formatInteger, quoteValue } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import { getFileStats, readFileRange } from '../../io/source.js';
import type { Table } from '../../io/table.js';
import { type Box, checkBoxCount, MAX_BOXES_PER_IMAGE } from '../../tasks/detection/box.js';
import { createImageTable, type ImageFile, listImageFiles, pairImageFiles } from '../image-files.js';
import type { ReadOptions } from '../read-options.js';
import { type CategoryNames, disambiguateNames } from './category-names.js';

interface NamesFile {
  path: string;
  names: CategoryNames;
}

const YOLO_FILES = {
  description: 'YOLO .txt files',
  extension: /\.txt$/i,
  metadataNames: ['classes.txt', 'data.yaml'],
};
/** Relative to the directory of labels, as in `dataset/labels/val` and `dataset/valid/labels`. */
const NAMES_PATHS = ['data.yaml', 'classes.txt', '../data.yaml', '../../data.yaml'];
const MAX_FILE_BYTES = 200 * MAX_BOXES_PER_IMAGE;
/** Exporters round coordinates, and detectors overshoot the border a little. */
const COORDINATE_TOLERANCE = 0.01;
const COORDINATE_NAMES = ['x', 'y', 'width', 'height'];

function readTextFile({ path, size }: ImageFile): string {
  if (size <= MAX_FILE_BYTES) return readFileRange(path, { start: 0, end: size }).toString();
  throw createLimitError(
    `the file exceeds the limit of ${MAX_FILE_BYTES / 1e6} MB, or ${formatInteger(MAX_BOXES_PER_IMAGE)} boxes; write one file per image`,
    { file: path },
  );
}

async function findNamesFile(directory: string): Promise<NamesFile | undefined> {
  const path = NAMES_PATHS.map((name) => join(directory, name)).find(existsSync);
  if (path === undefined) return undefined;
  const text = readTextFile({ path, size: getFileStats(path).size });
  const names = path.endsWith('.txt')
    ? text.trimEnd().split('\n')
    : (await import('./yaml-names.js')).parseYamlNames(path, text);
  if (typeof names !== 'object' || names === null) return undefined;
  return { path, names: disambiguateNames(Object.entries(names).map(([id, name]) => [Number(id), name])) };
}

function checkFieldCount(count: number, isPrediction: boolean): void {
  if (count === 5 || (count === 6 && isPrediction)) return;
  const expected = `class, x, y, width${isPrediction ? ', height and score' : ' and height'}`;
  const swapHint = count === 6 ? msg`, or swap {true} and {pred}` : '';
  const shapeHint = count > 6 ? ' (polygons, keypoints and rotated boxes are not supported)' : '';
  throw createInputError(msg`the line has ${count} fields; give ${expected}${swapHint}${shapeHint}`);
}

function parseBox(fields: readonly string[], isPrediction: boolean, namesFile: NamesFile | undefined): Box {
  checkFieldCount(fields.length, isPrediction);
  const numbers = fields.map(Number);
  const invalidIndex = numbers.findIndex((number) => !Number.isFinite(number));
  if (invalidIndex >= 0) throw createInputError(`${quoteValue(fields[invalidIndex])} is not a finite number`);
  const [classId, x, y, width, height, score] = numbers;
  if (!Number.isSafeInteger(classId) || classId < 0) {
    throw createInputError(`the class is ${fields[0]}; start the line with a class index`);
  }
  if (namesFile && !namesFile.names.has(classId)) {
    throw createInputError(`the class ${classId} is not among the names of ${namesFile.path}; add it there`);
  }
  if (width < 0 || height < 0) {
    throw createInputError(`the box has a negative ${width < 0 ? 'width' : 'height'}; give its centre and its size`);
  }
  for (let i = 1; i <= COORDINATE_NAMES.length; i++) {
    if (numbers[i] >= -COORDINATE_TOLERANCE && numbers[i] <= 1 + COORDINATE_TOLERANCE) continue;
    throw createInputError(
      `${COORDINATE_NAMES[i - 1]} is ${fields[i]}, and YOLO coordinates are normalised to 0 to 1; divide by the size of the image`,
    );
  }
  return {
    label: namesFile?.names.get(classId) ?? classId,
    bbox: [x - width / 2, y - height / 2, width, height],
    score,
  };
}

function readBoxes(file: ImageFile, isPrediction: boolean, namesFile: NamesFile | undefined): Box[] {
  const boxes: Box[] = [];
  for (const [index, line] of readTextFile(file)
    .split(/\r\n?|\n/)
    .entries()) {
    const text = line.trim();
    try {
      if (text) checkBoxCount(boxes.push(parseBox(text.split(/\s+/), isPrediction, namesFile)));
    } catch (error) {
      throw addErrorLocation(error, { file: file.path, line: index + 1 });
    }
  }
  return boxes;
}

/** Directories with a text file for each image. An image that has no file on one side has no boxes there. */
export async function openYolo(
  truePath: string,
  predictedPaths: readonly string[],
  options: ReadOptions & { usesNames: boolean; peerPaths?: readonly string[] },
): Promise<{ table: Table; namesFile: NamesFile | undefined }> {
  const truths = listImageFiles([truePath], YOLO_FILES, options);
  if (truths.size === 0) throw createInputError(`${truePath} has no ${YOLO_FILES.description}`);
  const predictions = listImageFiles(predictedPaths, YOLO_FILES, options);
  const name = predictedPaths.join(', ');
  if (predictions.size > 0 && new Set(truths.keys()).isDisjointFrom(predictions)) {
    const [trueId, predictedId] = [truths, predictions].map((files) => quoteValue(files.keys().next().value));
    emitWarning(
      options,
      `${truePath} and ${name} have no file name in common (${trueId} and ${predictedId}); give the files of one image the same path in both`,
    );
  }
  const namesFile = options.usesNames ? await findNamesFile(truePath) : undefined;
  const format = `YOLO files, joined with ${truePath} by file name`;
  // An image with no object and no detection has no file here, but is still compared with another model's detections.
  const peerIds = (options.peerPaths ?? [])
    .filter((path) => !predictedPaths.includes(path) && statSync(path, { throwIfNoEntry: false })?.isDirectory())
    .flatMap((path) => [...listImageFiles([path], YOLO_FILES, { onWarning: () => {} }).keys()]);
  const table = createImageTable(
    { name, format },
    pairImageFiles(truths, predictions, peerIds),
    (file, side) => (file ? readBoxes(file, side === 'predicted', namesFile) : []),
    options,
  );
  return { table, namesFile };
}
