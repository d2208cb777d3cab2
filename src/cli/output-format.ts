import { extname } from 'node:path';
import { createOptionError } from '../core/diagnostics.js';
import { quoteValue } from '../core/format-value.js';
import { FORMATS, type Format } from '../core/image-formats.js';
import { msg } from '../core/message.js';
import { checkChoice } from '../core/options.js';
import type { TextFormat } from '../report/text-options.js';
import { isStandardOutput } from './output.js';
import { isTerminal } from './standard-streams.js';

const FORMATS_BY_EXTENSION = new Map<string, Format | TextFormat>([
  ...FORMATS.map((format): [string, Format] => [`.${format}`, format]),
  ['.tif', 'tiff'],
  ['.jpg', 'jpeg'],
  ['.txt', 'table'],
  ['.json', 'json'],
  ['.md', 'markdown'],
  ['.csv', 'csv'],
  ['.tex', 'latex'],
  ['.xml', 'junit'],
  ['.html', 'html'],
]);

export function getFormatByExtension(path: string): Format | TextFormat | undefined {
  return FORMATS_BY_EXTENSION.get(extname(path).toLowerCase());
}

/** The format that an output's extension or `--format` selects. The first of the choices is the default. */
export function resolveOutputFormat<Choice extends string>(
  path: string,
  stated: string | undefined,
  choices: readonly Choice[],
): Choice {
  if (path === '') throw createOptionError('-o is empty; name a file, or - for standard output');
  const implied = getFormatByExtension(path);
  const requested = stated === undefined ? undefined : checkChoice('format', stated, choices);
  if (requested && implied && requested !== implied && implied !== 'table') {
    throw createOptionError(
      msg`{format} is ${requested}, but ${quoteValue(path)} ends in ${extname(path)}; make them agree`,
    );
  }
  if (!requested && extname(path) && !choices.includes(implied as Choice)) {
    const extensions = [...FORMATS_BY_EXTENSION]
      .filter(([, format]) => choices.includes(format as Choice))
      .map(([extension]) => extension);
    throw createOptionError(
      msg`cannot write a ${extname(path)} file; end its name in ${extensions.join(', ')}, or set {format}`,
    );
  }
  const format = requested ?? (implied as Choice | undefined) ?? choices[0];
  if (isStandardOutput(path) && isTerminal('stdout') && format !== 'svg' && FORMATS.includes(format as Format)) {
    throw createOptionError(
      `${format.toUpperCase()} is binary, and standard output is a terminal; name a file after -o, or pipe the output`,
    );
  }
  return format;
}
