import { defineListOption, defineOption, defineStringOption } from '../core/option-rules.js';
import type { OptionRule } from '../core/options.js';
import { toLabel, toLabels } from './label.js';

const LABEL_JSON_SCHEMA = { type: ['string', 'integer', 'boolean'] };

/** One class. Its flag gives a string, which the command matches to a label. */
export function defineLabelOption(help: string): OptionRule {
  return { ...defineStringOption(help, 'class'), validate: toLabel, jsonSchema: LABEL_JSON_SCHEMA };
}

/** Distinct classes of one type. */
export function defineLabelListOption(help: string): OptionRule {
  return { ...defineListOption(help), validate: toLabels, jsonSchema: { type: 'array', items: LABEL_JSON_SCHEMA } };
}

export const NAMES_OPTION: OptionRule = defineOption({
  help: 'display names by label',
  expected: 'an object, a Map or an array',
  isValid: (value) => typeof value === 'object' && value !== null,
});
