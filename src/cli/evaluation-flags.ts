import { resolve } from 'node:path';
import { DISPLAY_OPTIONS } from '../api/evaluation-options.js';
import { createOptionError } from '../core/diagnostics.js';
import { msg } from '../core/message.js';
import { defineListOption, defineStringOption } from '../core/option-rules.js';
import { checkChoice, type OptionSchema } from '../core/options.js';
import { FORMATS, type Format } from '../render/formats.js';
import { TEXT_FORMATS, type TextFormat } from '../report/text-options.js';
import { CHECK_OPTION } from './figure-output.js';
import { type InputFlags, listInputPaths } from './inputs.js';
import { checkOutputsAreNotInputs, isStandardOutput } from './output.js';
import { getFormatByExtension, resolveOutputFormat } from './output-format.js';
import { checkErrorsFileIsNotData, checkOutputsAreNotData } from './protect-outputs.js';

/** What `report` and `compare` share. */
export interface EvaluationFlags extends InputFlags {
  output?: string[];
  format?: string;
  errors?: string;
  show?: string[];
  fonts?: string[];
  check?: boolean;
}

export interface Output {
  path: string;
  format: Format | TextFormat;
}

const formats = [...TEXT_FORMATS, ...FORMATS];

export function defineOutputOptions(errorsHelp: string): OptionSchema {
  return {
    output: defineListOption(
      '.txt, .json, .md, .csv, .tex, .xml (JUnit), .html, or a figure such as .png; may be repeated',
      {
        placeholder: 'file',
        short: 'o',
        split: false,
      },
    ),
    format: defineStringOption(`of standard output: ${formats.join(', ')}`, 'name'),
    errors: defineStringOption(`write ${errorsHelp} to this .csv or .jsonl`, 'file'),
    ...DISPLAY_OPTIONS,
    check: CHECK_OPTION,
  };
}

export function isFigureFormat(format: string | undefined): format is Format {
  return FORMATS.includes(format as Format);
}

/** Each output with its format. The table goes to standard output unless a text file or a figure takes its place. */
export async function resolveOutputs(files: readonly string[], flags: EvaluationFlags): Promise<Output[]> {
  const { output: paths = [], format, errors } = flags;
  if (format !== undefined) checkChoice('format', format, formats);
  const outputs = (paths.length > 0 ? paths : ['-']).map((path): Output => {
    const implied = getFormatByExtension(path);
    const followsExtension = implied && (isFigureFormat(implied) !== isFigureFormat(format) || paths.length > 1);
    return { path, format: resolveOutputFormat(path, followsExtension ? undefined : format, formats) };
  });
  const written = errors === undefined ? paths : [...paths, errors];
  if (errors !== undefined && paths.some((path) => resolve(path) === resolve(errors)))
    throw createOptionError(msg`{errors} is also an output; give it another name`);
  if (flags.show && !outputs.some(({ format: name }) => name === 'html'))
    throw createOptionError(msg`{show} is for the HTML report; add -o report.html`);
  checkOutputsAreNotInputs(written, [...listInputPaths(files, flags), ...(flags.fonts ?? [])]);
  await checkOutputsAreNotData(paths, flags);
  if (errors !== undefined) await checkErrorsFileIsNotData(errors, flags);
  if (outputs.some(({ path, format: name }) => isStandardOutput(path) || !isFigureFormat(name))) return outputs;
  return [
    ...outputs,
    { path: '-', format: resolveOutputFormat('-', isFigureFormat(format) ? undefined : format, TEXT_FORMATS) },
  ];
}
