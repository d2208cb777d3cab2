import { createInputError } from '../../core/diagnostics.js';
import { formatList, quoteValue } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import { getColumnNames, type Table } from '../../io/table.js';
import type { ColumnRef, ScoreColumns } from '../../tasks/model-columns.js';
import { CLASS_PREFIX, normalizeClassName, ROW_LABELS } from '../../tasks/role-names.js';
import { isConventionalName, matchPattern } from './column-names.js';
import { createColumnRef, resolveColumn } from './column-ref.js';

const SEPARATOR = /[_ .:()[\]]/;

export function coversClasses(names: readonly string[], classes: readonly string[]): boolean {
  return new Set(names.map(normalizeClassName)).isSupersetOf(new Set(classes.map(normalizeClassName)));
}

/** The length of the prefix that all texts share, up to a separator or a number. */
function getCommonPrefixLength(texts: readonly string[]): number {
  const areNumbersFrom = (index: number): boolean => texts.every((text) => /^\d+$/.test(text.slice(index)));
  let length = 0;
  for (let i = 0; texts.every((text) => i < text.length - 1 && text[i] === texts[0][i]); i++) {
    if (SEPARATOR.test(texts[0][i]) || areNumbersFrom(i + 1)) length = i + 1;
    if (areNumbersFrom(length)) break;
  }
  return length;
}

/** What tells each heading from the others: `a` and `b` of `p(a)` and `p(b)`. */
export function getDistinctParts(headings: readonly string[]): string[] {
  const start = getCommonPrefixLength(headings);
  const isBracketed = /[([]/.test(headings[0][start - 1] ?? '');
  const suffix = /_(score|prob|proba|probability|logit)$/i.exec(headings[0])?.[0] ?? '';
  const suffixLength = headings.every((heading) => heading.endsWith(suffix)) ? suffix.length : 0;
  return headings.map((heading) => heading.slice(start, heading.length - (isBracketed ? 1 : suffixLength)));
}

function describeScoreMatches(
  table: Table,
  matches: readonly [string, string][],
  origin: ScoreColumns['origin'],
): ScoreColumns {
  const refs = matches.map(([heading]) => createColumnRef(table, heading));
  return { refs, classes: matches.map(([, className]) => className), origin };
}

/** One column, with the per-row list of labels that belongs to it, as zero-shot pipelines write. */
export function describeScoreColumn(
  table: Table,
  ref: ColumnRef,
  origin: ScoreColumns['origin'],
  headings: readonly string[],
): ScoreColumns {
  if (ref.path.length > 0) {
    const path = ref.path.slice(0, -1);
    return { refs: [ref], labelsRef: { name: [ref.column, ...path].join('.'), column: ref.column, path }, origin };
  }
  const labelsColumn = table.columns.find(
    ({ name, isNested }) => isNested && ROW_LABELS.test(name) && headings.includes(name),
  );
  const hasLabels = ref.isNested && labelsColumn && labelsColumn.name !== ref.name;
  return { refs: [ref], labelsRef: hasLabels ? createColumnRef(table, labelsColumn.name) : undefined, origin };
}

/** The columns that `score` names, as one set. */
export function resolveScoreColumns(table: Table, names: readonly string[], headings: readonly string[]): ScoreColumns {
  const [firstName] = names;
  if (names.length === 1 && firstName.includes('*') && !getColumnNames(table).includes(firstName)) {
    const matches = matchPattern(
      headings.filter((heading) => !isConventionalName(heading, 'pred')),
      firstName,
    );
    if (matches.length > 1) return describeScoreMatches(table, matches, 'stated');
    throw createInputError(
      msg`${quoteValue(firstName)} matches fewer than two of ${formatList(getColumnNames(table), 20)}; correct {score}`,
      { file: table.name },
    );
  }
  const refs = names.map((name) => resolveColumn(table, 'score', name));
  if (refs.length === 1) return describeScoreColumn(table, refs[0], 'stated', headings);
  return { refs, classes: getDistinctParts(refs.map(({ name }) => name)), origin: 'stated' };
}

/**
 * Every set of columns that may be the scores: by a conventional name or prefix, or else named as the true classes.
 * @param headings The columns that have no role yet.
 */
export function findScoreColumns(
  table: Table,
  headings: readonly string[],
  trueClasses?: readonly string[],
): ScoreColumns[] {
  const named = headings.filter((heading) => isConventionalName(heading, 'score'));
  const candidates = headings.filter((heading) => !isConventionalName(heading, 'pred'));
  const prefixes = new Set(candidates.flatMap((heading) => CLASS_PREFIX.exec(heading)?.[1] ?? []));
  const prefixed = [...prefixes].map((prefix) => matchPattern(candidates, `${prefix}*`));
  const perClass = prefixed
    .filter(({ length }) => length > 1)
    .map((matches) => describeScoreMatches(table, matches, 'inferred'));
  const singles = named.map((heading) =>
    describeScoreColumn(table, createColumnRef(table, heading), 'inferred', headings),
  );
  // Beside a score for each class, a lone score is that of the predicted class.
  const conventional = perClass.length > 0 ? perClass : singles;
  if (conventional.length > 0 || !trueClasses) return conventional;

  const classNames = new Set(trueClasses.map(normalizeClassName));
  const classHeadings = candidates.filter((heading) => classNames.has(normalizeClassName(heading)));
  if (classHeadings.length > 1 && coversClasses(classHeadings, trueClasses)) {
    return [
      describeScoreMatches(
        table,
        classHeadings.map((heading) => [heading, heading]),
        'inferred',
      ),
    ];
  }
  const lone = prefixed.flat().filter(([, className]) => classNames.has(normalizeClassName(className)));
  return lone.map(([heading]) => ({ refs: [createColumnRef(table, heading)], origin: 'inferred' }));
}
