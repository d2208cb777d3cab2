import { getLabelKey } from '../labels/raw-label.js';

export type Role = 'true' | 'pred' | 'score' | 'weight' | 'predScore' | 'id' | 'by' | 'subject';

export const TRUE_WORDS = 'true|truth|actuals?|real|gold|groundtruth|gt|expected|references?|obs|observed|targets?';
export const PREDICTED_WORDS = 'preds?|predict|predicted|predictions?';
export const SCORE_WORDS = 'scores?|probs?|probas?|probabilit(?:y|ies)|logits?';
export const CLASS_PREFIX = /^((?:y[_ ]|pred[_ ])?(?:scores?|probs?|proba|probability|p|logits?)[_ .:]|\.pred_)./i;
/** The heading, or the field, that lists the classes of a row's scores. */
export const ROW_LABELS = /^(candidate_?)?(labels|classes|class_?names|label_?names)$/i;
export const TOTAL_NAME = /^_*(all|(grand )?totals?|sum|Σ|合计|总计)_*$/i;

const NOUN = '(?:y|labels?|class(?:es)?|category|values?|target)(?:id|idx|index)?';
const addNouns = (words: string): string => `(?:${NOUN})?(?:${words})(?:${NOUN}|id|idx)?`;
const addChineseNoun = (words: string): string => `(?:${words})(?:标签|標籤|类别|類別|值|结果|結果)?`;

export function createAlternation(...patterns: string[]): RegExp {
  return new RegExp(`^(?:${patterns.join('|')})$`);
}

const CONVENTIONAL_NAMES: Partial<Record<Role, RegExp>> = {
  true: createAlternation(
    addNouns(TRUE_WORDS),
    'y|ytest|yval|labels?|labelids|class',
    addChineseNoun('真实|真實|实际|實際'),
    '真值|标签|標籤',
  ),
  pred: createAlternation(addNouns(PREDICTED_WORDS), 'yhat|estimate', addChineseNoun('预测|預測')),
  score: createAlternation(`(?:y|pred|predicted)?(?:${SCORE_WORDS})|得分|分数|(?:预测)?概率`),
  weight: createAlternation('sampleweights?'),
  predScore: createAlternation('confidence|置信度'),
  id: createAlternation('(?:sample|row|image|img|example|item|doc|passenger)?(?:id|uid|uuid)'),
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
  return CONVENTIONAL_NAMES[role]?.test(normalizeHeader(heading)) ?? false;
}

/** `cat` of `prob_cat`. */
export function getHeadingClass(heading: string): string | undefined {
  const prefix = CLASS_PREFIX.exec(heading)?.[1];
  return prefix && heading.slice(prefix.length);
}

/** Headings differ from labels in letter case and separators more often than labels do from each other. */
export function normalizeClassName(text: string): string {
  return getLabelKey(text)
    .toLowerCase()
    .replace(/(?<=\p{L})[_ .-](?=\p{L})/gu, '');
}
