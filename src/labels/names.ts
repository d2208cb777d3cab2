import { createOptionError } from '../core/diagnostics.js';
import { quoteValue } from '../core/format-value.js';
import { checkTextLength } from '../core/limits.js';
import { msg } from '../core/message.js';
import { throwInvalidOption } from '../core/options.js';
import type { Label } from './label.js';

/** Display names by label. In a list, name k is that of class k. */
export type Names = Readonly<Record<string, string>> | ReadonlyMap<Label, string> | readonly string[];

/** The display name of each class, or else its label. */
export function getDisplayNames(labels: readonly Label[], names: Names | undefined): string[] {
  if (names === undefined) return labels.map(String);
  if (typeof names !== 'object' || names === null) throwInvalidOption('names', names, 'an object, a Map or a list');
  const entries: [unknown, unknown][] = names instanceof Map ? [...names] : Object.entries(names);
  const byLabel = new Map(entries.map(([label, name]) => [String(label), name]));
  return labels.map((label) => {
    if (Array.isArray(names) && !byLabel.has(String(label))) {
      throw createOptionError(
        msg`{names} is a list, which names the classes 0 to ${names.length - 1} but not ${quoteValue(label)}; pair each name with its label`,
      );
    }
    const name = byLabel.get(String(label)) ?? String(label);
    if (typeof name !== 'string') throwInvalidOption('names', name, 'a string');
    checkTextLength(name, 'names');
    return name;
  });
}
