/** A direct-mapped cache of codes by string. It is faster than a Map, which hashes every character. */
export interface TextCache {
  texts: string[];
  /** Each holds a code plus one, or zero. */
  codes: Uint16Array;
}

const SLOT_COUNT = 4096;
const MAX_CACHED_CODE = 0xfffe;

function getPrimarySlot(text: string): number {
  const { length } = text;
  return length && (101 * text.charCodeAt(0) + 1009 * length) & (SLOT_COUNT - 1);
}

/** For strings that share a primary slot, as numbered classes do. */
function getSecondarySlot(text: string, primarySlot: number): number {
  const { length } = text;
  const suffixHash = length < 2 ? 0 : 10 * text.charCodeAt(length - 2) + text.charCodeAt(length - 1);
  return SLOT_COUNT + ((primarySlot + suffixHash) & (SLOT_COUNT - 1));
}

export function createTextCache(): TextCache {
  return { texts: new Array<string>(2 * SLOT_COUNT).fill(''), codes: new Uint16Array(2 * SLOT_COUNT) };
}

export function cacheTextCode({ texts, codes }: TextCache, text: string, code: number): void {
  if (code > MAX_CACHED_CODE) return;
  const primarySlot = getPrimarySlot(text);
  for (const slot of [primarySlot, getSecondarySlot(text, primarySlot)]) {
    // A collision disables the slot, since a failing comparison is slow.
    const isFree = texts[slot] === '';
    codes[slot] = isFree ? code + 1 : 0;
    if (isFree) texts[slot] = text;
  }
}

/** The cached code, or -1. */
export function getCachedCode(texts: readonly string[], codes: Uint16Array, text: string): number {
  const primarySlot = getPrimarySlot(text);
  const slot = codes[primarySlot] > 0 ? primarySlot : getSecondarySlot(text, primarySlot);
  const code = codes[slot] - 1;
  return code >= 0 && texts[slot] === text ? code : -1;
}
