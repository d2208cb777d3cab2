import { createInputError, createLimitError, type SourceLocation } from '../core/diagnostics.js';
import { formatInteger, quoteValue } from '../core/format-value.js';
import { MAX_JSON_CONTAINERS } from '../core/limits.js';
import { replaceNonFiniteNumbers } from '../core/literal.js';
import { countLineBreaks } from './text.js';

/** An empty object is three characters of text and twenty times that in memory. */
function checkContainerCount(text: string, location: SourceLocation): void {
  if (text.length <= 2 * MAX_JSON_CONTAINERS) return;
  let count = 0;
  for (const bracket of '{[') {
    for (let index = text.indexOf(bracket); index >= 0; index = text.indexOf(bracket, index + 1)) count++;
  }
  if (count <= MAX_JSON_CONTAINERS) return;
  const limit = `the limit of ${formatInteger(MAX_JSON_CONTAINERS)} objects and arrays`;
  throw createLimitError(`the JSON document has more than ${limit}; save it as JSON Lines or CSV`, location);
}

const LONG_INTEGER_START = /[:,[]\s*-?\d{16}/;
const STRING_OR_LONG_INTEGER = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\w.+-])-?[1-9]\d{15,}(?![\w.])/g;

/** Turns integers that a double cannot hold, such as 64-bit ids, into strings. */
function quoteLongIntegers(text: string): string {
  if (!LONG_INTEGER_START.test(text)) return text;
  return text.replace(STRING_OR_LONG_INTEGER, (token) =>
    token[0] === '"' || Number.isSafeInteger(Number(token)) ? token : `"${token}"`,
  );
}

/**
 * `JSON.parse`, which takes the NaN and Infinity that Python writes. NaN becomes null.
 * @param allowsRounding Unless it is set, long integers are kept exact, as strings.
 */
export function parseJson(text: string, location: SourceLocation, allowsRounding = false): unknown {
  checkContainerCount(text, location);
  const quotedText = allowsRounding ? text : quoteLongIntegers(text);
  try {
    return JSON.parse(quotedText);
  } catch (error) {
    const repaired = /NaN|Infinity/.test(text) ? replaceNonFiniteNumbers(text) : text;
    if (repaired !== text) return parseJson(repaired, location, allowsRounding);
    const [cause, position] = (error as Error).message.split(/ at position (\d+)/);
    const line = location.line ?? (position ? 1 + countLineBreaks(quotedText, Number(position)) : undefined);
    throw createInputError(
      `invalid JSON (${quoteValue(cause)}); correct it, or copy the file again if it is truncated`,
      {
        ...location,
        line,
      },
    );
  }
}
