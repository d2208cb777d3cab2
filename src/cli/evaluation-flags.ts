import { extname } from 'node:path';
import { DISPLAY_OPTIONS } from '../api/evaluation-options.js';
import { COMPARISON_OPTIONS, MATRIX_OPTIONS } from '../charts/matrix/matrix-options.js';
import { createOptionError } from '../core/diagnostics.js';
import { FORMATS, type Format } from '../core/image-formats.js';
import { type MessageText, msg, referToOption } from '../core/message.js';
import { defineListOption, defineStringOption } from '../core/option-rules.js';
import { checkChoice, type OptionSchema } from '../core/options.js';
import { REPORT_OPTIONS } from '../metrics/report/report-types.js';
import { TEXT_FORMATS, type TextFormat } from '../report/text-options.js';
import { CHECK_OPTION } from './figure-output.js';
import { INPUT_FLAGS, type InputFlags, listInputPaths } from './inputs.js';
import { isStandardOutput } from './output.js';
import { getFormatByExtension, resolveOutputFormat } from './output-format.js';
import { checkOutputs, FORCE_OPTION } from './protect-outputs.js';

/** What `report` and `compare` share. */
export interface EvaluationFlags extends InputFlags {
  output?: string[];
  format?: string;
  errors?: string;
  matrix?: boolean;
  fonts?: string[];
  check?: boolean;
  force?: boolean;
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
    force: FORCE_OPTION,
  };
}

export function isFigureFormat(format: string | undefined): format is Format {
  return FORMATS.includes(format as Format);
}

export function getErrorRowFormat(path: string): 'csv' | 'jsonl' {
  const extension = extname(path).toLowerCase();
  if (['.csv', '.jsonl', '.ndjson'].includes(extension)) return extension === '.csv' ? 'csv' : 'jsonl';
  throw createOptionError(msg`{errors} writes CSV or JSON Lines; end its name in .csv or .jsonl`);
}

/** A flag that no output uses is an error. A value from `--config` is exempt, since that file serves several commands. */
function checkFlagsAreUsed(flags: EvaluationFlags, outputs: readonly Output[]): void {
  const hasFormat = (name: TextFormat): boolean => outputs.some(({ format }) => format === name);
  const hasFigure = outputs.some(({ format }) => isFigureFormat(format));
  if (flags.check && !hasFigure) throw createOptionError(msg`{check} compares a figure; name it after -o`);
  const otherSchemas = [DISPLAY_OPTIONS, REPORT_OPTIONS, INPUT_FLAGS, { format: true }];
  const isFigureOption = (name: string): boolean =>
    (name in MATRIX_OPTIONS || name in COMPARISON_OPTIONS) && !otherSchemas.some((schema) => name in schema);
  const getRequirement = (name: string): [isMet: boolean, remedy: MessageText] | undefined => {
    if (name === 'show') return [hasFormat('html'), 'applies to the HTML report; add -o report.html'];
    if (name === 'imageBaseUrl')
      return [
        hasFigure && hasFormat('markdown'),
        'applies to figure links in Markdown; add -o summary.md -o matrix.png',
      ];
    if (name === 'normalize' && flags.matrix) return undefined;
    const alternative = name === 'normalize' ? msg`, or for report {matrix}` : '';
    if (!isFigureOption(name)) return undefined;
    return [hasFigure || hasFormat('html'), msg`applies to a figure; add -o matrix.png${alternative}`];
  };
  for (const name of flags.flagNames ?? []) {
    const [isMet = true, remedy] = getRequirement(name) ?? [];
    if (!isMet) throw createOptionError(msg`${referToOption(name)} ${remedy}`);
  }
}

/** Each output with its format. The table goes to standard output unless a text file or a figure replaces it. */
export async function resolveOutputs(files: readonly string[], flags: EvaluationFlags): Promise<Output[]> {
  const { output: paths = [], format, errors } = flags;
  if (format !== undefined) checkChoice('format', format, formats);
  const outputs = (paths.length > 0 ? paths : ['-']).map((path): Output => {
    const implied = getFormatByExtension(path);
    const followsExtension = implied && (isFigureFormat(implied) !== isFigureFormat(format) || paths.length > 1);
    return { path, format: resolveOutputFormat(path, followsExtension ? undefined : format, formats) };
  });
  if (outputs.every((output) => !isStandardOutput(output.path) && isFigureFormat(output.format)))
    outputs.push({
      path: '-',
      format: resolveOutputFormat('-', isFigureFormat(format) ? undefined : format, TEXT_FORMATS),
    });
  checkFlagsAreUsed(flags, outputs);
  if (errors !== undefined) getErrorRowFormat(errors);
  await checkOutputs([paths, errors ?? []].flat(), [...listInputPaths(files, flags), ...(flags.fonts ?? [])], flags);
  return outputs;
}
