import { createOptionError, emitWarning, type WarningOptions } from '../core/diagnostics.js';
import { formatList } from '../core/format-value.js';
import { msg } from '../core/message.js';
import { parseListFlag, parsePairsFlag } from '../core/option-rules.js';
import { throwUnknownValue } from '../core/options.js';
import type { Label } from '../labels/label.js';
import { getDisplayNames, type Names } from '../labels/names.js';
import { matchLabels, toLabelKey } from '../labels/raw-label.js';
import { getRunBackground, getRunSetLabels } from '../metrics/run-access.js';
import type { RunSet } from '../metrics/run-set.js';

interface NameOptions extends WarningOptions {
  names?: string | Names | undefined;
  labels?: ArrayLike<Label> | undefined;
}

/** The `names` option, resolved against a run's classes. */
export interface ClassNames {
  /** @param background Has no position in a list of names, and may be named by its label. */
  getNames(labels: readonly Label[], background?: Label): Names | undefined;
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

export function createClassNames(options: NameOptions): ClassNames {
  if (options.names === undefined) return { getNames: () => undefined, resolveNames: matchLabels };
  const names = parseNames(options.names);
  const statedLabels = options.labels;
  const isList = Array.isArray(names);
  const isOrderStated =
    statedLabels !== undefined && !(isList && Array.from(statedLabels).every((label) => names.includes(label)));
  return {
    getNames(labels, background) {
      if (isList) {
        const ordered = assignByOrder(names, labels, isOrderStated);
        if (background === undefined) return ordered;
        return new Map(getDisplayNames(labels, ordered).map((name, i) => [labels[i], name]));
      }
      const assigned = assignByLabel(names, background === undefined ? labels : [...labels, background]);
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

/** `names` and `positive`, resolved against the classes of some runs. */
export function resolveClassOptions(
  runs: Pick<RunSet, 'entries'>,
  options: NameOptions & { positive?: Label | undefined },
): { names: Names | undefined; positive: Label | undefined } {
  const labels = getRunSetLabels(runs);
  const { getNames, resolveNames } = createClassNames(options);
  const positive: Label | undefined = resolveNames([options.positive ?? []].flat(), labels)[0];
  // A test set of one class may lack the positive one.
  if (positive !== undefined && labels.length > 1 && !labels.includes(positive))
    throwUnknownValue(msg`{positive}`, options.positive, labels);
  return { names: getNames(labels, getRunBackground(runs.entries[0].run)), positive };
}
