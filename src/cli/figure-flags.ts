import { INPUT_OPTIONS } from '../api/input-options.js';
import type { OptionSchema } from '../core/options.js';
import { INPUT_FLAGS } from './inputs.js';
import { defineBlocksOption } from './label-files.js';

const TEXT_FLAGS = ['title', 'xLabel', 'yLabel', 'colorbarLabel'];

/** The same options, where lists of classes and names may also be files. */
export function toFlagSchema(schema: OptionSchema): OptionSchema {
  const inputRules: OptionSchema = INPUT_OPTIONS;
  const rules = Object.entries(schema).map(([name, rule]) => {
    if (name === 'blocks') return [name, defineBlocksOption()];
    return [name, rule === inputRules[name] ? INPUT_FLAGS[name] : rule];
  });
  return Object.fromEntries(rules);
}

/** In a flag `\n` is a line break, but inside a formula it starts a command such as `\nu`. */
export function restoreTexEscapes<Flags extends { math?: boolean | undefined }>(flags: Flags): Flags {
  if (!flags.math) return flags;
  const texts = Object.entries(flags).filter(([name, text]) => TEXT_FLAGS.includes(name) && typeof text === 'string');
  const restore = (text: string): string =>
    text.replace(/(?<!\\)\$(?:[^$\\]|\\.)+\$/gs, (formula) => formula.replaceAll('\n', '\\n'));
  return { ...flags, ...Object.fromEntries(texts.map(([name, text]) => [name, restore(String(text))])) };
}
