import { createOptionError, emitWarning, type WarningOptions } from '../core/diagnostics.js';
import { formatList } from '../core/format-value.js';
import { msg } from '../core/message.js';
import { parseListFlag, parsePairsFlag } from '../core/option-rules.js';
import type { Label } from '../labels/label.js';
import type { Names } from '../labels/names.js';
import { matchLabels, toLabelKey } from '../labels/raw-label.js';

/** The `names` option, resolved against a run's classes. */
export interface ClassNames {
  getNames(labels: readonly Label[]): Names | undefined;
  /** The labels that values of `labels` or `positive` denote, by label or by display name. */
  resolveNames(values: readonly Label[], classes: readonly Label[]): Label[];
}

/** Name k of a list is that of class k. Where that cannot be meant, one name for each class goes by their order. */
function assignByOrder(names: readonly string[], labels: readonly Label[], isOrderStated: boolean): Names {
  if (names.length !== labels.length || labels.every((label, i) => label === i)) return names;
  const areIndices = labels.every((label) => typeof label === 'number' && label in names);
  if (areIndices && isOrderStated) {
    throw createOptionError(
      msg`{names} could follow the numbers of the classes or their order in {labels}; write LABEL=NAME for each`,
    );
  }
  const hasOrder = isOrderStated || typeof labels[0] !== 'string';
  return areIndices || !hasOrder ? names : new Map(labels.map((label, i) => [label, names[i]]));
}

function assignByLabel(names: Names, labels: readonly Label[]): Map<Label, string> {
  const entries: [Label, string][] = names instanceof Map ? [...names] : Object.entries(names);
  const namesByKey = new Map(entries.map(([label, name]) => [toLabelKey(label), name]));
  return new Map(
    labels
      .filter((label) => namesByKey.has(toLabelKey(label)))
      .map((label) => [label, namesByKey.get(toLabelKey(label)) as string]),
  );
}

/** A string is `cat,dog` or `0=cat,1=dog`. */
export function parseNames(value: string | Names): Names {
  return typeof value === 'string' ? (parsePairsFlag(value) ?? parseListFlag(value)) : value;
}

export function createClassNames(
  options: WarningOptions & { names?: string | Names | undefined; labels?: ArrayLike<Label> | undefined },
): ClassNames {
  if (options.names === undefined) return { getNames: () => undefined, resolveNames: matchLabels };
  const names = parseNames(options.names);
  const statedLabels = options.labels;
  const isList = Array.isArray(names);
  const isOrderStated =
    statedLabels !== undefined && !(isList && Array.from(statedLabels).every((label) => names.includes(label)));
  return {
    getNames(labels) {
      if (isList) return assignByOrder(names, labels, isOrderStated);
      const assigned = assignByLabel(names, labels);
      if (assigned.size === 0) {
        emitWarning(options, msg`{names} has none of the classes; write LABEL=NAME for ${formatList(labels)}`);
      }
      return assigned;
    },
    resolveNames(values, classes) {
      const assigned = assignByLabel(isList ? assignByOrder(names, classes, false) : names, classes);
      const labelsByName = new Map(assigned.entries().map(([label, name]) => [name.normalize(), label]));
      const classKeys = new Set(classes.map(toLabelKey));
      const toLabel = (text: Label): Label =>
        classKeys.has(toLabelKey(text)) ? text : (labelsByName.get(String(text).normalize()) ?? text);
      return matchLabels(values.map(toLabel), classes);
    },
  };
}
