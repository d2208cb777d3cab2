import { COLUMN_OPTIONS, INPUT_OPTIONS, type InputOptions } from '../api/input-options.js';
import { createRunNames } from '../api/run-names.js';
import { createOptionError } from '../core/diagnostics.js';
import type { OptionSchema } from '../core/options.js';
import type { Source } from '../io/source.js';
import { allowListFile, allowNamesFile, defineLabelPairsOption } from './label-files.js';

export interface InputFlags extends InputOptions {
  /** The files that option values were loaded from. */
  optionFiles?: readonly string[];
  /** The options that were given as flags, and not only in `--config`. */
  flagNames?: readonly string[];
}

export const FILES_HELP = 'CSV, JSON, JSON Lines, Parquet, xlsx, npz or a directory of part files; - is standard input';

/** Only the command reads option values from files: on a server, a label must never be taken for a path. */
export const INPUT_FLAGS: OptionSchema = {
  ...INPUT_OPTIONS,
  labels: allowListFile(INPUT_OPTIONS.labels),
  scoreLabels: allowListFile(INPUT_OPTIONS.scoreLabels),
  labelMap: defineLabelPairsOption('rename or merge classes before counting: "LABEL_0=cat", or a file', 'labelMap'),
  names: allowNamesFile(INPUT_OPTIONS.names),
};

/** The positional arguments as the `inputs` of an api call. */
export function toInputs(files: readonly string[]): Source[] {
  if (files.indexOf('-') !== files.lastIndexOf('-'))
    throw createOptionError('standard input can be read once; give - once');
  return files.map((path) => (path === '-' ? process.stdin : path));
}

/** Every file or directory that the flags read. */
export function listInputPaths(files: readonly string[], flags: InputFlags): string[] {
  const columnFiles = files.length > 0 ? [] : COLUMN_OPTIONS.flatMap((name) => flags[name] ?? []);
  const { trueFile, thresholdFrom, optionFiles = [] } = flags;
  return [files, columnFiles, trueFile, thresholdFrom, optionFiles].flat().filter((path) => typeof path === 'string');
}

/** The stem of the first input, for a default output name. */
export function getInputStem(files: readonly string[], { pred, score }: InputFlags): string {
  const [path = 'confmat'] = [files, pred, score].flat().filter((name) => typeof name === 'string');
  return createRunNames([path], '-')[0];
}
