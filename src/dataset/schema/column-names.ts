import { type ConfmatError, createInputError } from '../../core/diagnostics.js';
import { formatList } from '../../core/format-value.js';
import { type MessageText, msg, referToOption } from '../../core/message.js';
import { getColumnNames, type HeaderMatcher, type Table } from '../../io/table.js';
import { type ReadOptions, toList } from '../read-options.js';

export type Role = 'true' | 'pred' | 'score' | 'weight' | 'predScore' | 'id' | 'by';

const NOUN = '(?:y|labels?|class(?:es)?|category|values?|target)(?:id|idx|index)?';
const TRUE_WORDS = 'true|truth|actuals?|real|gold|groundtruth|gt|expected|references?|obs|observed|targets?';
const PREDICTED_WORDS = 'preds?|predict|predicted|predictions?';
const withNouns = (words: string): string => `(?:${NOUN})?(?:${words})(?:${NOUN}|id|idx)?`;
const withChineseNoun = (words: string): string => `(?:${words})(?:标签|標籤|类别|類別|值|结果|結果)?`;
const matchAny = (...patterns: string[]): RegExp => new RegExp(`^(?:${patterns.join('|')})$`);

const CONVENTIONAL_NAMES: Record<Role, RegExp> = {
  true: matchAny(
    withNouns(TRUE_WORDS),
    'y|ytest|yval|labels?|labelids|class',
    withChineseNoun('真实|真實|实际|實際'),
    '真值|标签|標籤',
  ),
  pred: matchAny(withNouns(PREDICTED_WORDS), 'yhat|estimate', withChineseNoun('预测|預測')),
  score: matchAny(
    '(?:y|pred|predicted)?(?:scores?|probs?|probas?|probabilit(?:y|ies)|logits?)|得分|分数|(?:预测)?概率',
  ),
  weight: matchAny('sampleweights?'),
  predScore: matchAny('confidence|置信度'),
  id: matchAny('(?:sample|row|image|img|example|item|doc|passenger)?(?:id|uid|uuid)'),
  by: matchAny('(?!)'),
};

const ROLE_DESCRIPTIONS: Record<Role, string> = {
  true: 'true-label',
  pred: 'predicted-label',
  score: 'score',
  weight: 'weight',
  predScore: 'confidence',
  id: 'id',
  by: 'group',
};

/** A heading without letter case, spaces and punctuation. */
export function normalizeHeader(heading: string): string {
  // Compiling a pattern with Unicode properties takes milliseconds of a command's start-up.
  if (/^[ -~]*$/.test(heading)) return heading.toLowerCase().replace(/[^a-z0-9]/g, '');
  return heading
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

export function isConventionalName(heading: string, role: Role): boolean {
  return CONVENTIONAL_NAMES[role].test(normalizeHeader(heading));
}

/** `sick` of `actual_sick`, `sick_actual` or `predictedSick`. */
function getQualifiedSubject(heading: string, role: 'true' | 'pred'): string | undefined {
  const words = heading.split(/[_ .:-]+|(?<=\p{Ll})(?=\p{Lu})/u).filter((word) => word && !/^y$/i.test(word));
  const qualifier = matchAny(role === 'true' ? TRUE_WORDS : PREDICTED_WORDS);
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

export function findConventionalHeadings(headings: readonly string[], role: Role): string[] {
  const matches = headings.filter((heading) => isConventionalName(heading, role));
  if (matches.length > 0 || (role !== 'true' && role !== 'pred')) return matches;
  return findHeadingPairs(headings).map((pair) => pair[role]);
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
  if (name === undefined) return findConventionalHeadings(headings, role).length > 0;
  const roots = [name, name.split(/[.[,]/)[0]];
  return roots.some((root) => matchHeadings(headings, root).length > 0) || matchPattern(headings, name).length > 0;
}

export function createHeaderMatcher(options: ReadOptions): HeaderMatcher {
  return (cells) => {
    const hasPredictions = hasRole(cells, 'pred', options) || hasRole(cells, 'score', options);
    const hasTruth = hasRole(cells, 'true', options);
    if (options.trueFile === undefined) return hasTruth ? 1 + Number(hasPredictions) : 0;
    const idHeadings =
      options.id === undefined ? findConventionalHeadings(cells, 'id') : matchHeadings(cells, options.id);
    return idHeadings.length > 0 ? 2 : Number(hasTruth || hasPredictions);
  };
}

export function createMissingColumnError(
  table: Pick<Table, 'name' | 'columns'>,
  role: Role,
  remedy: MessageText = '',
): ConfmatError {
  const headings = formatList(getColumnNames(table), 20);
  return createInputError(
    msg`cannot infer the ${ROLE_DESCRIPTIONS[role]} column from ${headings}; set ${referToOption(role)}${remedy}`,
    { file: table.name },
  );
}

export function createAmbiguousColumnError(table: Table, role: Role, headings: readonly string[]): ConfmatError {
  const hasIndicators = findHeadingPairs(headings.length > 1 ? getColumnNames(table) : []).length > 1;
  const choice = msg`set ${referToOption(role)}${hasIndicators ? msg`, or {multilabel} if each marks one label` : ''}`;
  return createInputError(
    msg`${formatList(headings)} could each be the ${ROLE_DESCRIPTIONS[role]} column; ${new Set(headings).size > 1 ? choice : 'rename one'} (the columns are ${formatList(getColumnNames(table), 20)})`,
    { file: table.name },
  );
}
