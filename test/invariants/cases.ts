import * as fc from 'fast-check';

/** Random rows with random options, and their results by a naive count that shares no code with the product. */

const VOCABULARIES = [
  ['cat', 'dog', 'fox', 'owl'],
  [0, 1, 2, 10],
];
const INVALID_PREDICTION = 'sorry';

const compareLabels = (a, b) => (typeof a === 'number' ? a - b : Number(a > b) - Number(a < b));
const sum = (values) => values.reduce((total, value) => total + value, 0);

const rowArbitrary = fc.record({
  trueCodes: fc.uniqueArray(fc.nat(3), { minLength: 1, maxLength: 3 }),
  predictedCodes: fc.uniqueArray(fc.nat(3), { minLength: 1, maxLength: 3 }),
  isCorrect: fc.boolean(),
  defect: fc.constantFrom(...Array(6).fill('none'), 'emptyTrue', 'emptyPrediction', 'invalid'),
  weight: fc.integer({ min: 1, max: 3 }),
  lang: fc.constantFrom('en', 'fr'),
  site: fc.constantFrom(2, 10),
});

const settingsArbitrary = fc.record({
  vocabulary: fc.constantFrom(...VOCABULARIES),
  multilabel: fc.boolean(),
  isWeighted: fc.boolean(),
  ignores: fc.boolean(),
  maps: fc.boolean(),
  selects: fc.boolean(),
  countInvalid: fc.boolean(),
  dropMissing: fc.boolean(),
  by: fc.constantFrom(undefined, ['lang'], ['lang', 'site']),
});

function createRow(random, index, { vocabulary, multilabel, countInvalid, dropMissing, isWeighted }) {
  const decode = (codes) => (multilabel ? codes.map((code) => vocabulary[code]) : vocabulary[codes[0]]);
  const row = {
    id: `r${index}`,
    lang: random.lang,
    site: random.site,
    y_true: decode(random.trueCodes),
    y_pred: decode(random.isCorrect ? random.trueCodes : random.predictedCodes),
    ...(isWeighted && { sample_weight: random.weight }),
  };
  if (random.defect === 'emptyTrue' && (multilabel || dropMissing)) row.y_true = multilabel ? [] : null;
  if (random.defect === 'emptyPrediction' && (multilabel || dropMissing !== countInvalid))
    row.y_pred = multilabel ? [] : null;
  if (random.defect === 'invalid' && countInvalid)
    row.y_pred = typeof vocabulary[0] === 'number' ? 77 : INVALID_PREDICTION;
  return row;
}

function createCase([randomRows, randomSettings]) {
  const { multilabel, vocabulary, by } = randomSettings;
  // An empty multi-label cell is the empty set, so nothing is missing or invalid there.
  const settings = multilabel ? { ...randomSettings, countInvalid: false, dropMissing: false } : randomSettings;
  // Every class is predicted correctly once, in one group, so that no case is ambiguous.
  const seedRows = vocabulary.map((_, code) => ({
    ...randomRows[0],
    trueCodes: [code],
    isCorrect: true,
    defect: 'none',
  }));
  const options = {
    multilabel: multilabel || undefined,
    ignore: settings.ignores ? [vocabulary[0]] : undefined,
    labelMap: settings.maps ? { [vocabulary[3]]: vocabulary[2] } : undefined,
    labels: settings.selects ? [vocabulary[2], vocabulary[1]] : undefined,
    countInvalid: settings.countInvalid || undefined,
    dropMissing: settings.dropMissing || undefined,
    by,
  };
  return {
    rows: [...seedRows, ...randomRows].map((random, index) => createRow(random, index, settings)),
    options: Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)),
  };
}

export const caseArbitrary = fc
  .tuple(fc.array(rowArbitrary, { minLength: 4, maxLength: 30, size: 'max' }), settingsArbitrary)
  .map(createCase);

/** Each row as sets of labels after the class rules, or with the reason for which it is omitted. */
export function applyRules({ rows, options }) {
  const { labelMap = {}, ignore = [], labels, multilabel, countInvalid } = options;
  const toSet = (cell) => new Set([cell ?? []].flat().map((label) => labelMap[label] ?? label));
  return rows.map((row) => {
    const actual = toSet(row.y_true);
    const predicted = toSet(row.y_pred);
    const sample = { row, weight: row.sample_weight ?? 1, actual, predicted };
    if (multilabel) {
      const select = (set) => new Set([...set].filter((label) => labels?.includes(label) ?? !ignore.includes(label)));
      return { ...sample, actual: select(actual), predicted: select(predicted) };
    }
    if (ignore.some((label) => actual.has(label))) return { ...sample, omitted: 'ignored' };
    if (actual.size === 0 || (predicted.size === 0 && !countInvalid)) return { ...sample, omitted: 'missing' };
    return sample;
  });
}

export function isWrong({ actual, predicted, omitted }) {
  return !omitted && actual.symmetricDifference(predicted).size > 0;
}

function listClasses(samples, { labels, ignore = [], countInvalid }) {
  const seen = samples.flatMap(({ actual, predicted }) => [...actual, ...predicted]);
  const isClass = (label) => !ignore.includes(label) && !(countInvalid && [INVALID_PREDICTION, 77].includes(label));
  return labels ?? [...new Set(seen)].filter(isClass).sort(compareLabels);
}

function countSamples(samples, options) {
  const kept = samples.filter(({ omitted }) => !omitted);
  const weigh = (predicate, among = kept) => sum(among.filter(predicate).map(({ weight }) => weight));
  return {
    total: weigh(() => true),
    outcomes: listClasses(kept, options).map((label) => ({
      label,
      tp: weigh(({ actual, predicted }) => actual.has(label) && predicted.has(label)),
      fp: weigh(({ actual, predicted }) => !actual.has(label) && predicted.has(label)),
      fn: weigh(({ actual, predicted }) => actual.has(label) && !predicted.has(label)),
    })),
    ignored: weigh(({ omitted }) => omitted === 'ignored', samples),
    missing: weigh(({ omitted }) => omitted === 'missing', samples),
  };
}

/** A group may list a class of the whole run that it has no sample of, so classes without counts are not compared. */
function normalizeCounts(counts) {
  return { ...counts, outcomes: counts.outcomes.filter(({ tp, fp, fn }) => tp + fp + fn > 0) };
}

/** The expected counts, overall and for each group that keeps a row. */
export function countNaively(testCase) {
  const { options } = testCase;
  const samples = applyRules(testCase);
  const groups = Map.groupBy(options.by ? samples : [], ({ row }) => options.by.map((name) => row[name]).join());
  return {
    overall: countSamples(samples, options),
    groups: [...groups]
      .map(([name, members]) => [name, normalizeCounts(countSamples(members, options))])
      .filter(([, { total }]) => total > 0)
      .sort(([a], [b]) => compareLabels(a, b)),
  };
}

/** A result in the shape of `countNaively`. */
export function extractCounts(result) {
  const extract = ({ total, classes, omitted }) => ({
    total,
    outcomes: classes.map(({ label, tp, fp, fn }) => ({ label, tp, fp, fn })),
    ignored: omitted?.ignored ?? 0,
    missing: omitted?.missing ?? 0,
  });
  return {
    overall: extract(result.overall ?? result),
    groups: (result.groups ?? [])
      .map(({ name, report }) => [name.match(/en|fr|\d+/g).join(), normalizeCounts(extract(report))])
      .sort(([a], [b]) => compareLabels(a, b)),
  };
}
