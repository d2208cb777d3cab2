import { defineBooleanOption, defineListOption, defineOption, defineStringOption } from '../core/option-rules.js';
import type { OptionSchema } from '../core/options.js';
import { READ_OPTIONS, type ReadOptions } from '../dataset/read-options.js';
import type { Names } from '../labels/names.js';

/** The options of a call that reads one or several inputs. */
export interface InputOptions extends ReadOptions {
  /** Display names. A string is `cat,dog` or `0=cat,1=dog`. */
  names?: string | Names | undefined;
  /** Reads the inputs as shards of one run. */
  merge?: boolean | undefined;
  /** The names of the models. Default: their file or column names. */
  runNames?: readonly string[] | undefined;
}

export const INPUT_OPTIONS: OptionSchema<InputOptions> = {
  ...READ_OPTIONS,
  names: defineOption({
    ...defineStringOption('display names: "cat,dog" for 0 and 1, or "1=cat,2=dog"', 'list'),
    expected: 'a string, an array or an object',
    isValid: (value) => typeof value === 'string' || (typeof value === 'object' && value !== null),
    jsonSchema: { type: ['string', 'array', 'object'] },
  }),
  merge: defineBooleanOption('read the files as shards of one run'),
  runNames: defineListOption('the names of the models (default: the file or column names)'),
};

/** The options that name files when no table is given. */
export const COLUMN_OPTIONS = ['true', 'pred', 'score', 'weight', 'predScore', 'by', 'subject'] as const;
