import { isMissingCell, normalizeCell } from '../../core/cell.js';
import { detachString } from '../../core/detach-string.js';
import { createInputError, type SourceLocation } from '../../core/diagnostics.js';
import { quoteValue } from '../../core/format-value.js';
import { msg } from '../../core/message.js';
import { getLabelKey } from '../../labels/raw-label.js';

/** Printable ASCII that is its own key: a plain integer, or text that is no number and no boolean. */
const NORMAL_ID = /^(?:[1-9]\d*|(?!(?:true|false)$)(?=[\d.,+e-]*[^\d.,+e-])[!-~]+)$/i;
/** V8 copies a shorter substring, and makes a longer one a view of its parent. */
const MIN_SLICED_LENGTH = 13;

/** What all forms of one id share, such as `7` for `7.0`. An empty cell gives the empty string. */
export function normalizeId(cell: unknown): string {
  if (typeof cell === 'string' && NORMAL_ID.test(cell)) return cell;
  if (Number.isSafeInteger(cell)) return String(cell);
  return isMissingCell(cell) ? '' : getLabelKey(normalizeCell(String(cell)));
}

/** The ids of a batch, as views of one string that holds nothing else, so that they do not retain the file's text. */
export function detachIds(ids: string[]): string[] {
  if (ids.every(({ length }) => length < MIN_SLICED_LENGTH)) return ids;
  const text = detachString(ids.join(''));
  let end = 0;
  return ids.map(({ length }) => {
    end += length;
    return text.slice(end - length, end);
  });
}

export function throwRepeatedId(id: string, location: SourceLocation): never {
  throw createInputError(
    msg`the id ${quoteValue(id)} is repeated; give each sample its own id, or if the column identifies a unit with several samples, such as a patient, name it in {subject}`,
    location,
  );
}
