const MAX_QUOTED_LENGTH = 60;
const MAX_QUOTED_ITEMS = 6;

/** Replaces control characters and bidirectional overrides with `\u` escapes. */
export function escapeControlCharacters(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** A caller's value for a message: truncated, on one line, and without control characters. */
export function quoteValue(value: unknown, depth = 0): string {
  if (Array.isArray(value)) {
    if (depth > 2) return '[…]';
    const items = value.slice(0, MAX_QUOTED_ITEMS).map((item) => quoteValue(item, depth + 1));
    return `[${items.join(', ')}${value.length > MAX_QUOTED_ITEMS ? ', …' : ''}]`;
  }
  if (typeof value === 'function') return 'a function';
  if (value instanceof Promise) return 'a Promise that was not awaited';
  if (typeof value === 'object' && value !== null) return 'an object';
  if (typeof value !== 'string') return String(value);
  const truncated = value.length > MAX_QUOTED_LENGTH ? `${value.slice(0, MAX_QUOTED_LENGTH)}…` : value;
  return escapeControlCharacters(JSON.stringify(truncated));
}

/** The first `maxCount` values, quoted, and the number of remaining ones. */
export function formatList(values: readonly unknown[], maxCount = 8): string {
  const remainder = values.length > maxCount ? ` and ${values.length - maxCount} more` : '';
  const items = values.slice(0, maxCount).map((value) => quoteValue(value));
  return items.join(', ') + remainder;
}

/** An integer with thousands separators. */
export function formatInteger(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** Text for XML or HTML content and double-quoted attributes. Characters that XML forbids become spaces. */
export function escapeXml(text: string): string {
  return text
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, ' ');
}
