import * as fc from 'fast-check';

// For each task: random rows, a naive count of one row, and the task's own file format.

const CLASSES = [0, 1, 2];
const TYPES = ['LOC', 'ORG', 'PER'];
export const BACKGROUND = 'background';

const toFiles = (rows, getEntries) => Object.fromEntries(rows.flatMap(getEntries));

/** Eighths of the image, which are exact in binary. */
const BBOX = fc.tuple(fc.nat(2), fc.nat(2), fc.integer({ min: 2, max: 4 }), fc.integer({ min: 2, max: 4 }));
const TRUE_BOX = fc.record({ label: fc.constantFrom(...CLASSES), bbox: BBOX }, { noNullPrototype: true });
const DETECTION = fc.tuple(TRUE_BOX, fc.nat(8)).map(([box, score]) => ({ ...box, score: score / 8 }));

function computeGridIou(first, second) {
  const listCells = ([x, y, width, height]) =>
    new Set(Array.from({ length: width * height }, (_, i) => `${x + (i % width)},${y + Math.floor(i / width)}`));
  const [a, b] = [listCells(first.bbox), listCells(second.bbox)];
  return a.intersection(b).size / a.union(b).size;
}

function listBoxPairs({ y_true, y_pred }, { iou = 0.5, threshold = 0.25, ignore }, mapLabel) {
  const pairs = y_true.filter(({ label }) => label === ignore).map(({ label }) => [label, label]);
  const truths = new Set(y_true.filter(({ label }) => label !== ignore));
  const detections = new Set(y_pred.filter(({ score }) => score >= threshold).sort((a, b) => b.score - a.score));
  for (const needsSameClass of [true, false]) {
    for (const detection of detections) {
      const best = [...truths]
        .filter((truth) => !needsSameClass || mapLabel(truth.label) === mapLabel(detection.label))
        .filter((truth) => computeGridIou(truth, detection) >= iou)
        .sort((a, b) => computeGridIou(a, detection) - computeGridIou(b, detection))
        .at(-1);
      if (!best) continue;
      pairs.push([best.label, detection.label]);
      truths.delete(best);
      detections.delete(detection);
    }
  }
  return [
    ...pairs,
    ...[...truths].map(({ label }) => [label, BACKGROUND]),
    ...[...detections].map(({ label }) => [BACKGROUND, label]),
  ];
}

function formatYolo(boxes) {
  const formatBox = ({ label, bbox: [x, y, width, height], score = '' }) =>
    `${label} ${[x + width / 2, y + height / 2, width, height].map((value) => value / 8).join(' ')} ${score}\n`;
  return boxes.map(formatBox).join('');
}

const detection = {
  classes: CLASSES,
  cells: fc.tuple(fc.array(TRUE_BOX, { maxLength: 4 }), fc.array(DETECTION, { maxLength: 5 })),
  // Every class occurs, so that any option may name it.
  firstCells: [
    CLASSES.map((label) => ({ label, bbox: [2 * label, 0, 2, 2] })),
    CLASSES.map((label) => ({ label, bbox: [2 * label, 0, 2, 2], score: 1 })),
  ],
  options: { iou: fc.constantFrom(0.25, 0.75), threshold: fc.constantFrom(0, 0.5) },
  listPairs: listBoxPairs,
  formats: {
    coco(rows) {
      const listBoxes = (side) =>
        rows.flatMap((row) => row[side].map(({ label, ...box }) => ({ image_id: row.id, category_id: label, ...box })));
      const images = rows.map(({ y_true, y_pred, ...image }) => image);
      const instances = { images, annotations: listBoxes('y_true'), categories: CLASSES.map((id) => ({ id })) };
      const files = { 'results.json': JSON.stringify(listBoxes('y_pred')), 'truth.json': JSON.stringify(instances) };
      return { files, input: 'results.json', trueFile: 'truth.json' };
    },
    yolo: (rows) => ({
      files: toFiles(rows, ({ id, site, y_true, y_pred }) => [
        [`true/${site}/${id}.txt`, formatYolo(y_true)],
        ...(y_pred.length > 0 ? [[`pred/${site}/${id}.txt`, formatYolo(y_pred)]] : []),
      ]),
      input: 'pred',
      trueFile: 'true',
      isDirectory: true,
    }),
  },
};

/** A `.npy` file of 16-bit integers. */
export function encodeNpy(rows) {
  const header = `{'descr': '<i2', 'fortran_order': False, 'shape': (${rows.length}, ${rows[0].length}), }`;
  const values = new Uint8Array(Int16Array.from(rows.flat()).buffer);
  return Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header.padEnd(117)}\n`, 'latin1'), values]);
}

const createList = (item, length) => fc.array(item, { minLength: length, maxLength: length });

const segmentation = {
  classes: CLASSES,
  cells: fc
    .tuple(fc.integer({ min: 2, max: 5 }), fc.integer({ min: 1, max: 3 }))
    .chain(([width, height]) => createList(createList(createList(fc.constantFrom(...CLASSES), width), height), 2)),
  firstCells: [[CLASSES], [CLASSES]],
  options: {},
  listPairs: ({ y_true, y_pred }) => y_true.flatMap((row, y) => row.map((value, x) => [value, y_pred[y][x]])),
  formats: {
    npy: (rows) => ({
      files: toFiles(rows, ({ id, site, y_true, y_pred }) => [
        [`true/${site}/${id}.npy`, encodeNpy(y_true)],
        [`pred/${site}/${id}.npy`, encodeNpy(y_pred)],
      ]),
      input: 'pred',
      trueFile: 'true',
      isDirectory: true,
    }),
  },
};

const TAG = fc.constantFrom('O', 'O', ...TYPES.flatMap((type) => [`B-${type}`, `I-${type}`]));

/** The type of each span, by its boundaries. */
function findSpans(tags, isStrict) {
  const spans = new Map();
  for (const [start, tag] of tags.entries()) {
    const type = tag.slice(2);
    const isStart = tag[0] === 'B' || (tag[0] === 'I' && !isStrict && tags[start - 1]?.slice(2) !== type);
    const end = [...tags, 'O'].findIndex((other, index) => index > start && other !== `I-${type}`);
    if (isStart) spans.set(`${start}:${end}`, type);
  }
  return spans;
}

const spans = {
  classes: TYPES,
  cells: fc.integer({ min: 1, max: 6 }).chain((length) => createList(createList(TAG, length), 2)),
  firstCells: [TYPES.map((type) => `B-${type}`), TYPES.map((type) => `B-${type}`)],
  options: { scheme: fc.constant('IOB2') },
  listPairs({ y_true, y_pred }, { scheme }) {
    const [actual, predicted] = [findSpans(y_true, scheme), findSpans(y_pred, scheme)];
    const boundaries = new Set([...actual.keys(), ...predicted.keys()]);
    return [...boundaries].map((key) => [actual.get(key) ?? BACKGROUND, predicted.get(key) ?? BACKGROUND]);
  },
  formats: {
    conll(rows) {
      const formatSentence = ({ y_true, y_pred, ...fields }) => [
        ...Object.entries(fields).map(([name, value]) => `# ${name} = ${value}\n`),
        ...y_true.map((tag, i) => `word ${tag} ${y_pred[i]}\n`),
      ];
      return { files: { 'tags.txt': rows.map((row) => formatSentence(row).join('')).join('\n') }, input: 'tags.txt' };
    },
  },
};

export const TASK_MODELS = { detection, segmentation, spans };
