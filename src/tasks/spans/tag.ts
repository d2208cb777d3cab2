export const PREFIXES = 'OBIESLU';

/** A parsed tag such as `B-PER`. */
export interface Tag {
  /** An index into `PREFIXES`. */
  prefix: number;
  type: string;
}

/** seqeval's name for the type of `O`, and of a prefix that has no type. */
export const UNTYPED = '_';
export const OUTSIDE_TAG: Tag = { prefix: 0, type: UNTYPED };

const TAG = /^(?:O|[BIESLU](?:-+(\S(?:.*?[^\s-])??)-*)?)$/;

/** Undefined for text that is not a tag. */
export function parseTag(text: string): Tag | undefined {
  const match = TAG.exec(text);
  return match ? { prefix: PREFIXES.indexOf(text[0]), type: match[1] ?? UNTYPED } : undefined;
}

/** Whether a cell is a list of tags of which at least one has a type. */
export function isTagList(cell: unknown): boolean {
  if (!Array.isArray(cell)) return false;
  const tags = cell.map((item) => (typeof item === 'string' ? parseTag(item) : undefined));
  return tags.every(Boolean) && tags.some((tag) => tag?.type !== UNTYPED);
}
