import { type ConfmatError, createInputError } from '../../core/diagnostics.js';
import { formatList } from '../../core/format-value.js';
import { type MessageText, msg, referToOption } from '../../core/message.js';
import { getColumnNames, type HeaderMatcher, type Table } from '../../io/table.js';
import {
  createAlternation,
  getHeadingClass,
  isConventionalName,
  normalizeHeader,
  PREDICTED_WORDS,
  type Role,
  SCORE_WORDS,
  TRUE_WORDS,
} from '../../tasks/role-names.js';
import { type ReadOptions, toList } from '../read-options.js';

export { isConventionalName, normalizeHeader };

const ROLE_WORDS = {
  true: createAlternation(TRUE_WORDS),
  pred: createAlternation(PREDICTED_WORDS),
  score: createAlternation(SCORE_WORDS),
};
/** Headings such as `pred_time` describe a prediction, and do not hold one. */
const METADATA_SUBJECT =
  /(^|_)(time|timestamp|date|at|latency|duration|ms|seconds|cost|tokens|count|length|confidence|conf|correct|error|path|file|url)$/i;

const ROLE_DESCRIPTIONS: Record<Role, string> = {
  true: 'true-label',
  pred: 'predicted-label',
  score: 'score',
  weight: 'weight',
  predScore: 'confidence',
  id: 'id',
  by: 'group',
  subject: 'subject',
};

function splitWords(heading: string): string[] {
  return heading.split(/[_ .:-]+|(?<=[a-z])(?=[A-Z])/).filter((word) => word && !/^y$/i.test(word));
}

/** `sick` of `actual_sick`, `sick_actual` or `predictedSick`. */
function getQualifiedSubject(heading: string, role: keyof typeof ROLE_WORDS): string | undefined {
  const words = splitWords(heading);
  const qualifier = ROLE_WORDS[role];
  if (words.length < 2) return undefined;
  if (qualifier.test(words[0].toLowerCase())) return words.slice(1).join('_');
  return qualifier.test(words[words.length - 1].toLowerCase()) ? words.slice(0, -1).join('_') : undefined;
}

/** Headings such as `actual_sick` and `predicted_sick`, which qualify one subject. */
export function findHeadingPairs(headings: readonly string[]): { subject: string; true: string; pred: string }[] {
  const predicted = new Map(headings.map((heading) => [getQualifiedSubject(heading, 'pred')?.toLowerCase(), heading]));
  return headings.flatMap((heading) => {
    const subject = getQualifiedSubject(heading, 'true');
    const pred = subject && predicted.get(subject.toLowerCase());
    return subject && pred ? [{ subject, true: heading, pred }] : [];
  });
}

/** The headings that match a name, exactly or else after normalization. */
export function matchHeadings(headings: readonly string[], name: string): string[] {
  const exact = headings.filter((heading) => heading === name.normalize());
  return exact.length > 0
    ? exact
    : headings.filter((heading) => normalizeHeader(heading) === (normalizeHeader(name) || name));
}

/** Headings such as `mlp_prediction`, with a word of the role at either end. A word of scores overrides the others. */
export function findRoleWordHeadings(headings: readonly string[], role: keyof typeof ROLE_WORDS): string[] {
  return headings.filter((heading) => {
    const subject = getQualifiedSubject(heading, role);
    if (subject === undefined || METADATA_SUBJECT.test(subject)) return false;
    const hasWord = (other: keyof typeof ROLE_WORDS): boolean =>
      splitWords(heading).some((word) => ROLE_WORDS[other].test(word.toLowerCase()));
    if (role === 'score') return !hasWord('true');
    return !hasWord('score') && !heading.startsWith('.pred_') && !(role === 'true' && hasWord('pred'));
  });
}

/** The headings of a role: its conventional names; else those paired with the other label; else those with its word. */
export function findConventionalHeadings(headings: readonly string[], role: Role): string[] {
  const matches = headings.filter((heading) => isConventionalName(heading, role));
  if (matches.length > 0 || (role !== 'true' && role !== 'pred')) return matches;
  const pairs = findHeadingPairs(headings);
  return pairs.length > 0 ? pairs.map((pair) => pair[role]) : findRoleWordHeadings(headings, role);
}

/** Columns of counts as SQL, R and dplyr name them. */
export function listCountHeadings(headings: readonly string[]): string[] {
  return headings.filter((heading) =>
    /^(counts?|countstar|count1|cnt|freq|n|数量|计数|频数)$/.test(normalizeHeader(heading)),
  );
}

export function hasIdHeading(headings: readonly string[]): boolean {
  return headings.some((heading) => isConventionalName(heading, 'id'));
}

/** The headings that match a pattern with one `*`, each with the text that the `*` stands for. */
export function matchPattern(headings: readonly string[], pattern: string): [heading: string, wildcard: string][] {
  const [prefix, suffix] = pattern.split('*');
  if (suffix === undefined) return [];
  return headings
    .filter((heading) => heading.length >= pattern.length && heading.startsWith(prefix) && heading.endsWith(suffix))
    .map((heading) => [heading, heading.slice(prefix.length, heading.length - suffix.length)]);
}

/** Whether a row of headings has a column for a role, by the stated name or by convention. */
export function hasRole(headings: readonly string[], role: 'true' | 'pred' | 'score', options: ReadOptions): boolean {
  const [name] = toList(options[role]);
  if (name === undefined) {
    const matches = findConventionalHeadings(headings, role);
    // Several headings such as pred_cat and pred_dog may be those of a counted matrix.
    return (
      matches.length === 1 ||
      matches.some((heading) => isConventionalName(heading, role)) ||
      (matches.length > 0 && findHeadingPairs(headings).length > 0)
    );
  }
  const roots = [name, name.split(/[.[,]/)[0]];
  return roots.some((root) => matchHeadings(headings, root).length > 0) || matchPattern(headings, name).length > 0;
}

export function createHeaderMatcher(options: ReadOptions): HeaderMatcher {
  return (cells) => {
    const hasPredictions = hasRole(cells, 'pred', options) || hasRole(cells, 'score', options);
    const hasTruth = hasRole(cells, 'true', options);
    // A cell such as true_cat alone may be the name of a row of a counted matrix.
    const hasOnlyRoleWord = options.true === undefined && !cells.some((cell) => isConventionalName(cell, 'true'));
    if (options.trueFile === undefined)
      return hasTruth && (hasPredictions || !hasOnlyRoleWord) ? 1 + Number(hasPredictions) : 0;
    const idHeadings =
      options.id === undefined ? findConventionalHeadings(cells, 'id') : matchHeadings(cells, options.id);
    return idHeadings.length > 0 ? 2 : Number(hasTruth || hasPredictions);
  };
}

/** What else is missing where the true column is, so that one error names every option. */
function describeMissingPredictions(headings: readonly string[], role: Role, options: ReadOptions): MessageText {
  if (role !== 'true' || options.pred || options.score || options.trueFile) return '';
  const candidates = findConventionalHeadings(headings, 'pred');
  if (candidates.length > 1) return msg` and {pred} (one or more of ${formatList(candidates)})`;
  const hasScores = headings.some((heading) => isConventionalName(heading, 'score') || getHeadingClass(heading));
  return candidates.length > 0 || hasScores || findRoleWordHeadings(headings, 'score').length > 0
    ? ''
    : msg` and {pred}`;
}

export function createMissingColumnError(
  table: Pick<Table, 'name' | 'columns'>,
  role: Role,
  remedy: MessageText = '',
  options: ReadOptions = {},
): ConfmatError {
  const headings = getColumnNames(table);
  return createInputError(
    msg`cannot infer the ${ROLE_DESCRIPTIONS[role]} column from ${formatList(headings, 20)}; set ${referToOption(role)}${describeMissingPredictions(headings, role, options)}${remedy}`,
    { file: table.name },
  );
}

export function createAmbiguousColumnError(
  table: Table,
  role: Role,
  candidates: readonly string[],
  options: ReadOptions = {},
): ConfmatError {
  const headings = getColumnNames(table);
  const hasIndicators = findHeadingPairs(headings).length > 1;
  const choice = msg`set ${referToOption(role)}${describeMissingPredictions(headings, role, options)}${hasIndicators ? msg`, or {multilabel} if each marks one label` : ''}`;
  return createInputError(
    msg`${formatList(candidates)} could each be the ${ROLE_DESCRIPTIONS[role]} column; ${new Set(candidates).size > 1 ? choice : 'rename one'} (the columns are ${formatList(headings, 20)})`,
    { file: table.name },
  );
}
