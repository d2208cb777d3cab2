import { createInputError, createLimitError, type SourceLocation } from '../core/diagnostics.js';
import { formatInteger, quoteValue } from '../core/format-value.js';
import { MAX_JSON_CONTAINERS } from '../core/limits.js';
import { replaceNonFiniteNumbers } from './literal.js';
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
  throw createLimitError(`it has more than ${limit}; save it as JSON Lines or CSV`, location);
}

/** `JSON.parse`, which also takes the NaN and Infinity that Python writes. NaN becomes null. */
export function parseJson(text: string, location: SourceLocation): unknown {
  checkContainerCount(text, location);
  try {
    return JSON.parse(text);
  } catch (error) {
    const repaired = /NaN|Infinity/.test(text) ? replaceNonFiniteNumbers(text) : text;
    if (repaired !== text) return parseJson(repaired, location);
    const [cause, position] = (error as Error).message.split(/ at position (\d+)/);
    const line = location.line ?? (position ? 1 + countLineBreaks(text, Number(position)) : undefined);
    throw createInputError(
      `invalid JSON (${quoteValue(cause)}); correct it, or copy the file again if it is truncated`,
      {
        ...location,
        line,
      },
    );
  }
}
