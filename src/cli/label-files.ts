import { statSync } from 'node:fs';
import { parseNames } from '../api/class-names.js';
import { defineStringOption, parsePairsFlag } from '../core/option-rules.js';
import { type OptionRule, throwInvalidOption } from '../core/options.js';
import type { Label } from '../labels/label.js';
import type { Names } from '../labels/names.js';

export function isFileName(text: string): boolean {
  if (/[,=]/.test(text) || text.length > 255) return false;
  return (
    /\.(txt|names|json|csv|tsv)$/i.test(text) || statSync(text, { throwIfNoEntry: false })?.isDirectory() === false
  );
}

async function readLabels(path: string): Promise<Names> {
  return (await import('../api/label-files.js')).readLabelFile(path, undefined, false);
}

/** An option of display names, whose flag may name a file of them. */
export function allowNamesFile(rule: OptionRule): OptionRule {
  const load = async (value: string | Names, { encoding }: { encoding?: string }): Promise<Names> => {
    if (typeof value !== 'string' || !isFileName(value)) return parseNames(value);
    const { readNames } = await import('../api/label-files.js');
    // `encoding` is that of the predictions, and the names may be in UTF-8 regardless.
    return readNames(value).catch(() => readNames(value, { encoding }));
  };
  return { ...rule, help: `${rule.help}; or a file`, load };
}

/** In the CLI, `blocks` takes the forms of `names`. */
export function defineBlocksOption(): OptionRule {
  return allowNamesFile({
    ...defineStringOption('the superclass of each class: LABEL=SUPERCLASS,…', 'pairs|file'),
    validate() {},
    jsonSchema: { type: ['string', 'object', 'array'] },
  });
}

/** A list option whose flag may name a file with one label on each line. */
export function allowListFile(rule: OptionRule): OptionRule {
  const load = async (labels: readonly Label[]): Promise<readonly Label[]> => {
    const [first] = labels;
    if (labels.length !== 1 || typeof first !== 'string' || !/[./]/.test(first) || !isFileName(first)) return labels;
    const names = await readLabels(first);
    return names instanceof Map ? [...names.values()] : Object.values(names);
  };
  return { ...rule, help: `${rule.help}; or a file`, load };
}

/** An option that maps labels to text: `a=x,b=y` or a file as a flag, and also an object in `--config`. */
export function defineLabelPairsOption(help: string, optionName: string): OptionRule {
  const load = async (value: string | object): Promise<unknown> => {
    if (typeof value !== 'string') return value;
    if (!isFileName(value))
      return parsePairsFlag(value) ?? throwInvalidOption(optionName, value, 'LABEL=NAME pairs, or a file');
    const names = await readLabels(value);
    return Array.isArray(names) ? new Map(names.entries()) : names;
  };
  return {
    help,
    validate(value) {
      if (typeof value !== 'string' && typeof value !== 'object')
        throwInvalidOption(optionName, value, 'an object or a string');
    },
    jsonSchema: { type: ['object', 'string'] },
    flag: {
      placeholder: 'pairs|file',
      parse: (text, previous?: string) => (previous === undefined ? text : `${previous},${text}`),
    },
    load,
  };
}
