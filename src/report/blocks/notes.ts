import { formatInteger } from '../../core/format-value.js';
import type { Phrase } from '../../core/locale.js';
import { getMetric, type MetricName } from '../../metrics/registry.js';
import { describeThresholdSelection } from '../../metrics/report/method-notes.js';
import type { MultilabelReport } from '../../metrics/report/report-types.js';
import type { SourceDescription } from '../../metrics/run-set.js';
import { createClassNamer } from '../cell-counts.js';
import { createNote, type NoteBlock } from '../document.js';
import type { Notation } from '../notation.js';
import type { NamedReport } from './group-tables.js';

const MAX_LISTED_ITEMS = 5;
const ROLE_NAMES: Record<string, Phrase> = {
  true: ['true', '真实'],
  pred: ['predicted', '预测'],
  score: ['score', '分数'],
  predScore: ['confidence', '置信度'],
  weight: ['weight', '权重'],
  id: ['id', '编号'],
  by: ['by', '分组'],
  subject: ['subject', '受试者'],
};
const OMISSION_REASONS: Record<string, Phrase> = {
  ignored: ['ignored', '个被忽略'],
  missing: ['with an empty label', '个标签为空'],
  crowd: ['crowd regions and detections that match one', '个为群体区域或与其匹配的检测框'],
  excess: ['detections past the limit per class and image', '个检测框超出每类每图的上限'],
};

export function joinItems(items: readonly string[], { strings, translate }: Notation): string {
  const restCount = formatInteger(items.length - MAX_LISTED_ITEMS);
  const rest = items.length > MAX_LISTED_ITEMS ? translate([` and ${restCount} more`, ` 及另外 ${restCount} 个`]) : '';
  return items.slice(0, MAX_LISTED_ITEMS).join(strings.comma) + rest;
}

function describeSource(source: SourceDescription, notation: Notation): string {
  const { name, rowCount, columns, files = [], assumptions = [] } = source;
  const { strings, translate } = notation;
  const rows = formatInteger(rowCount);
  const roles = Object.entries(columns)
    .filter(([, names]) => names !== undefined && names.length > 0)
    .map(([role, names]) => `${translate(ROLE_NAMES[role] ?? [role, role])} = ${joinItems([names].flat(), notation)}`);
  const fileList = joinItems(files, notation);
  const parts = [
    translate([`${rows} ${rowCount === 1 ? 'row' : 'rows'}`, `${rows} 行`]),
    roles.length === 0 && translate(['a counted matrix', '已计数的矩阵']),
    files.length > 1 && translate([`files ${fileList}`, `文件 ${fileList}`]),
    ...roles,
    ...assumptions.map((text) => translate([`assumed: ${text}`, `假定：${text}`])),
  ];
  return translate([`read ${name}: `, `已读取 ${name}：`]) + parts.filter(Boolean).join(strings.semicolon);
}

export function listSourceNotes(sources: readonly SourceDescription[], notation: Notation): NoteBlock[] {
  return sources.map((source) => createNote(describeSource(source, notation), 'notes', 'source'));
}

/** What the numbers of a run are relative to. */
function listSettings({ positive, threshold, iou }: MultilabelReport, notation: Notation): Phrase[] {
  const phrases: Phrase[] = [];
  if (positive !== undefined) {
    const name = createClassNamer([], notation)(String(positive));
    phrases.push([`positive class: ${name}`, `正类：${name}`]);
  }
  if (threshold !== undefined) phrases.push([`threshold: ${threshold}`, `阈值：${threshold}`]);
  if (iou !== undefined) phrases.push([`IoU of a match: ${iou}`, `匹配 IoU：${iou}`]);
  return phrases;
}

/** The omitted rows, and why a metric that the tables show, or its interval, is undefined. */
function listOmissions({ omitted, undefinedReasons = {} }: MultilabelReport, { headings }: Notation): Phrase[] {
  const phrases = Object.entries(undefinedReasons).flatMap(([key, reason]): Phrase[] => {
    const name = key.replace(/Interval$/, '') as MetricName;
    if (!headings.shownNames.has(name)) return [];
    const [english, chinese] = getMetric(name).heading;
    if (name === key) return [[`${english} is undefined: ${reason}`, `${chinese}无定义：${reason}`]];
    return [[`${english} has no interval: ${reason}`, `${chinese}无置信区间：${reason}`]];
  });
  if (!omitted) return phrases;
  const counts = Object.entries(omitted).filter(([reason, count]) => count > 0 && reason in OMISSION_REASONS);
  const list = (locale: 0 | 1): string[] =>
    counts.map(([reason, count]) => `${formatInteger(count)} ${OMISSION_REASONS[reason][locale]}`);
  return [[`left out: ${list(0).join(', ')}`, `未计入：${list(1).join('，')}`], ...phrases];
}

/** Each distinct phrase once, with the names of the entries that have it, unless all do. */
export function mergePhrases<Entry extends { name: string }>(
  entries: readonly Entry[],
  listPhrases: (entry: Entry) => Phrase[],
  notation: Notation,
): string[] {
  const items = entries.flatMap((entry) =>
    listPhrases(entry).map((phrase) => ({ name: entry.name, text: notation.translate(phrase) })),
  );
  return [...Map.groupBy(items, ({ text }) => text)].map(([text, owners]) => {
    if (owners.length === entries.length) return text;
    const names = owners.map(({ name }) => name);
    return joinItems(names, notation) + notation.strings.comma + text;
  });
}

/** Call it after the tables are built, since it explains only the metrics that they show. */
export function listRunNotes(entries: readonly NamedReport[], notation: Notation): NoteBlock[] {
  const settings = [
    ...mergePhrases(entries, ({ report }) => listSettings(report, notation), notation),
    ...describeThresholdSelection(entries.map(({ report }) => report)).map(notation.translate),
  ];
  return [
    ...settings.map((text) => createNote(text, 'summary')),
    ...mergePhrases(entries, ({ report }) => listOmissions(report, notation), notation).map((text) => createNote(text)),
  ];
}
