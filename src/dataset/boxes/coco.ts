import { createInputError } from '../../core/diagnostics.js';
import { formatList, quoteValue } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import { createRecordTable, type Fields, isRecord } from '../../io/records.js';
import type { Table } from '../../io/table.js';
import { type Box, checkBoxCount, toBox } from '../../tasks/detection/box.js';
import { addErrorPosition } from '../../tasks/error-position.js';
import { type CategoryNames, disambiguateNames } from './category-names.js';
import type { NamedDocument } from './coco-document.js';

type CocoDataset = Record<'images' | 'annotations' | 'categories', unknown[]>;

const NAME_FIELDS = [
  ['categories', 'name'],
  ['images', 'file_name'],
] as const;

function forEachEntry(
  file: string,
  listName: string,
  entries: readonly unknown[],
  visit: (entry: Fields) => void,
): void {
  let index = 0;
  try {
    for (; index < entries.length; index++) {
      const entry = entries[index];
      if (!isRecord(entry)) throw createInputError(`${quoteValue(entry)} is not an object`);
      visit(entry);
    }
  } catch (error) {
    throw addErrorPosition(error, `${listName}[${index}]`, { file });
  }
}

/** `7` and `"7"` are one id. */
function toIdKey(id: unknown): unknown {
  return typeof id === 'string' && String(Number(id)) === id ? Number(id) : id;
}

function indexEntries(file: string, listName: string, entries: readonly unknown[]): Map<unknown, Fields> {
  const entriesById = new Map<unknown, Fields>();
  forEachEntry(file, listName, entries, (entry) => {
    const { id } = entry;
    if (typeof id !== 'string' && typeof id !== 'number') {
      throw createInputError(`id is ${quoteValue(id)}; give a number or a string`);
    }
    if (entriesById.has(toIdKey(id)))
      throw createInputError(`the id ${quoteValue(id)} is a duplicate; use distinct ids`);
    entriesById.set(toIdKey(id), entry);
  });
  return entriesById;
}

function expectDataset({ name, value }: NamedDocument): CocoDataset {
  const missingKeys = ['images', 'annotations', 'categories'].filter((key) => !Array.isArray((value as Fields)?.[key]));
  if (missingKeys.length === 0) return value as CocoDataset;
  throw createInputError(
    msg`the COCO annotations lack the list ${formatList(missingKeys)}; give the results as the input, and the annotations in {trueFile}`,
    { file: name },
  );
}

/** Results in the form of a dataset have their own lists, whose ids must mean what those of `truth` do. */
function checkSameIds({ name, value }: NamedDocument, truthName: string, dataset: CocoDataset): void {
  for (const [listName, field] of NAME_FIELDS) {
    const entries = (value as Fields)[listName];
    if (!Array.isArray(entries)) continue;
    // Tools differ in letter case, and in the directory and extension of an image.
    const getKey = (entry: Fields): string => {
      const text = String(entry[field]).toLowerCase();
      return listName === 'images' ? text.replace(/^.*[/\\]|\.\w+$/g, '') : text;
    };
    const hasName = (entry: unknown): entry is Fields => isRecord(entry) && entry[field] !== undefined;
    const trueEntriesByKey = Map.groupBy(dataset[listName].filter(hasName), getKey);
    for (const entry of entries.filter(hasName)) {
      const trueEntries = trueEntriesByKey.get(getKey(entry));
      if (!trueEntries || trueEntries.some(({ id }) => toIdKey(id) === toIdKey(entry.id))) continue;
      throw createInputError(
        `${quoteValue(entry[field])} has the id ${quoteValue(entry.id)} in ${listName}, and ${quoteValue(trueEntries[0].id)} in ${truthName}; use the ids of the annotations`,
        { file: name },
      );
    }
  }
}

/** One row for each image of `truth`, with the image's own fields. Several `results` are shards of one model's. */
export function createCocoTable(
  results: readonly NamedDocument[],
  truth: NamedDocument,
  usesNames: boolean,
): { table: Table; categoryNames: CategoryNames } {
  const dataset = expectDataset(truth);
  const categories = indexEntries(truth.name, 'categories', dataset.categories);
  const categoryNames = disambiguateNames(usesNames ? [...categories].map(([id, { name }]) => [id, name]) : []);
  const rows = new Map(
    indexEntries(truth.name, 'images', dataset.images)
      .entries()
      .map(([id, image]) => [id, { id, ...image, y_true: [] as Box[], y_pred: [] as Box[] }]),
  );
  const addBox = (entry: Fields, side: 'y_true' | 'y_pred'): void => {
    const row = rows.get(toIdKey(entry.image_id));
    if (!row) {
      throw createInputError(
        `image_id ${quoteValue(entry.image_id)} is not among the images of ${truth.name}; use the annotations of the same split`,
      );
    }
    const categoryId = toIdKey(entry.category_id);
    if (!categories.has(categoryId)) {
      throw createInputError(
        `category_id ${quoteValue(entry.category_id)} is not among the categories of ${truth.name}; choose from ${formatList([...categories.keys()])}`,
      );
    }
    const label = categoryNames.get(categoryId) ?? categoryId;
    const { bbox, score, iscrowd } = entry;
    if (side === 'y_pred' && (score ?? undefined) === undefined) {
      throw createInputError(
        msg`the detection has no score; give the results as the input, and the annotations in {trueFile}`,
      );
    }
    checkBoxCount(row[side].push(toBox(side === 'y_true' ? { label, bbox, iscrowd } : { label, bbox, score })));
  };
  forEachEntry(truth.name, 'annotations', dataset.annotations, (entry) => addBox(entry, 'y_true'));
  for (const { name, value } of results) {
    const entries = isRecord(value) ? value.annotations : value;
    if (!Array.isArray(entries)) {
      throw createInputError('COCO results must be a list of objects with image_id, category_id, bbox and score', {
        file: name,
      });
    }
    if (isRecord(value)) checkSameIds({ name, value }, truth.name, dataset);
    forEachEntry(name, isRecord(value) ? 'annotations' : 'results', entries, (entry) => addBox(entry, 'y_pred'));
  }
  const table = createRecordTable(results.map(({ name }) => name).join(', '), [...rows.values()]);
  return { table: { ...table, format: `COCO results, joined with ${truth.name} by image id` }, categoryNames };
}
