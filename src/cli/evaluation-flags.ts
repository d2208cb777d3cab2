import { resolve } from 'node:path';
import { createOptionError, type WarningOptions } from '../core/diagnostics.js';
import { msg } from '../core/message.js';
import { defineListOption, defineOption, defineStringOption, parseNumberFlag } from '../core/option-rules.js';
import { checkChoice, type OptionRule, type OptionSchema, throwInvalidOption } from '../core/options.js';
import type { Gates } from '../metrics/gate-targets.js';
import { parseTopK } from '../metrics/registry.js';
import type { ReportOptions } from '../metrics/report-types.js';
import { FORMATS, type Format } from '../render/formats.js';
import { TEXT_FORMATS, TEXT_OPTIONS, type TextFormat, type TextOptions } from '../report/text-options.js';
import type { InputFlags } from './input-options.js';
import { createWarningHandler, printWarning } from './messages.js';
import { checkOutputsAreNotInputs, isStandardOutput } from './output.js';
import { getFormatByExtension, resolveOutputFormat } from './output-format.js';
import { checkErrorsFileIsNotData, checkOutputsAreNotData } from './protect-outputs.js';
import { listInputPaths } from './read-runs.js';

/** What `report` and `compare` share. */
export interface EvaluationFlags
  extends InputFlags,
    Pick<TextOptions, 'digits' | 'locale'>,
    Pick<ReportOptions, 'beta' | 'confidence' | 'seed' | 'metrics'> {
  output?: string[];
  format?: string;
  errors?: string;
  show?: string[];
  fonts?: string[];
}

export type Output = [path: string, format: Format | TextFormat];

export function defineOutputOptions(formats: readonly string[], errorsHelp: string): OptionSchema {
  const figures = formats.includes('png') ? ', or a figure such as .png' : '';
  return {
    output: defineListOption(`.txt, .json, .md, .csv, .tex, .xml (JUnit) or .html${figures}; may be repeated`, {
      placeholder: 'file',
      short: 'o',
      split: false,
    }),
    format: defineStringOption(`of standard output: ${formats.join(', ')}`, 'name'),
    errors: defineStringOption(`write ${errorsHelp} to this .csv or .jsonl`, 'file'),
    show: defineListOption('further columns for the rows in HTML', { placeholder: 'columns' }),
    digits: TEXT_OPTIONS.digits,
    locale: TEXT_OPTIONS.locale,
  };
}

/** `metric=limit`, added to those before. Of two limits on one metric, the stricter holds. */
export function defineGatesOption(help: string, pickStricter: (a: number, b: number) => number): OptionRule {
  const parse = (text: string, previous: Record<string, number> = {}, name: string): Gates => {
    const [, gate, limitText] = /^(.+)=([^=]+)$/s.exec(text) ?? [];
    if (!gate || /[<>]$/.test(gate)) throwInvalidOption(name, text, 'SCORE=LIMIT, such as recall=0.8');
    const limit = parseNumberFlag(limitText, undefined, name);
    return { ...previous, [gate]: Object.hasOwn(previous, gate) ? pickStricter(previous[gate], limit) : limit };
  };
  return defineOption({
    help,
    expected: 'an object such as { "accuracy": 0.9 }',
    isValid: (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
    jsonSchema: { type: 'object', additionalProperties: { type: 'number' } },
    flag: { placeholder: 'metric=limit', parse },
  });
}

export function isFigureFormat(format: string | undefined): format is Format {
  return FORMATS.includes(format as Format);
}

/** Each output with its format. The table goes to standard output unless a text file or a figure takes its place. */
export async function resolveOutputs(
  files: readonly string[],
  flags: EvaluationFlags,
  formats: readonly (Format | TextFormat)[],
): Promise<Output[]> {
  const { output: paths = [], format, errors } = flags;
  if (format !== undefined) checkChoice('format', format, formats);
  const outputs = (paths.length > 0 ? paths : ['-']).map((path): Output => {
    const implied = getFormatByExtension(path);
    const followsExtension = implied && (isFigureFormat(implied) !== isFigureFormat(format) || paths.length > 1);
    return [path, resolveOutputFormat(path, followsExtension ? undefined : format, formats)];
  });
  const written = errors === undefined ? paths : [...paths, errors];
  if (errors !== undefined && paths.some((path) => resolve(path) === resolve(errors)))
    throw createOptionError(msg`{errors} is also an output; give it another name`);
  if (flags.show && !outputs.some(([, name]) => name === 'html'))
    throw createOptionError(msg`{show} is for the HTML report; add -o report.html`);
  checkOutputsAreNotInputs(written, [...listInputPaths(files, flags), ...(flags.fonts ?? [])]);
  await checkOutputsAreNotData(paths, flags);
  if (errors !== undefined) await checkErrorsFileIsNotData(errors, flags);
  if (outputs.some(([path, name]) => isStandardOutput(path) || !isFigureFormat(name))) return outputs;
  return [...outputs, ['-', resolveOutputFormat('-', isFigureFormat(format) ? undefined : format, TEXT_FORMATS)]];
}

/** The options of the computation, which must also cover the metrics that only gates name. */
export function getMetricOptions(
  { beta, confidence, seed, metrics }: EvaluationFlags,
  gates: Gates,
): Pick<ReportOptions, 'beta' | 'confidence' | 'seed' | 'metrics' | 'topK'> {
  const gatedMetrics = Object.keys(gates).map((gate) => gate.replace(/[:@].*/s, ''));
  return {
    beta,
    confidence,
    seed,
    metrics: metrics && [...metrics, ...gatedMetrics],
    topK: gatedMetrics.flatMap((name) => parseTopK(name) ?? []),
  };
}

/** Prints warnings, and keeps them for the verdict. */
export function collectWarnings(): { warnings: string[]; onWarning: NonNullable<WarningOptions['onWarning']> } {
  const warnings: string[] = [];
  const onWarning = createWarningHandler((message) => {
    warnings.push(message);
    printWarning(message);
  });
  return { warnings, onWarning };
}

/** A large file's `confidence` column is read only if a metric or a gate needs it. */
export function needsPredScore({ metrics = [] }: EvaluationFlags, gates: Gates = {}): boolean {
  return [...metrics, ...Object.keys(gates)].some((spec) => /^\s*ece\b/i.test(spec));
}
