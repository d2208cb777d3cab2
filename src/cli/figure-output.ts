import type { FigureOptions } from '../charts/figure-options.js';
import { createOptionError } from '../core/diagnostics.js';
import { FORMATS, type Format } from '../core/image-formats.js';
import { msg } from '../core/message.js';
import { defineBooleanOption, defineStringOption } from '../core/option-rules.js';
import type { OptionRule, OptionSchema } from '../core/options.js';
import { getInputStem, type InputFlags, listInputPaths } from './inputs.js';
import { reportFailures, writeStderr } from './messages.js';
import { isStandardOutput, writeOutput } from './output.js';
import { resolveOutputFormat } from './output-format.js';
import { checkOutputs, FORCE_OPTION } from './protect-outputs.js';

export type FigureFlags = InputFlags &
  Pick<FigureOptions, 'format' | 'fonts' | 'math'> & { output?: string; check?: boolean; force?: boolean };

export const CHECK_OPTION: OptionRule = defineBooleanOption(
  'compare with the existing figure instead of writing it; exit with 1 if they differ',
);

export function defineFigureOutputOptions(kind: string): OptionSchema {
  const help = `.png, .svg, .pdf, .tiff, .jpg or .webp; - is standard output (default: NAME.${kind}.png here)`;
  return { output: defineStringOption(help, 'file', 'o'), check: CHECK_OPTION, force: FORCE_OPTION };
}

/** Writes `figure` to `path`; with `check`, compares the two and writes only a diff image. */
export async function saveFigure(path: string, figure: Buffer, { check }: Pick<FigureFlags, 'check'>): Promise<void> {
  if (!check) return writeOutput(path, figure);
  if (isStandardOutput(path)) throw createOptionError(msg`{check} compares with a file; name it after -o`);
  const { checkFigure } = await import('../api/check-figure.js');
  const { matches, message, diff } = await checkFigure(figure, path);
  if (matches) return;
  const diffPath = `${path.replace(/\.png$/i, '')}.diff.png`;
  if (diff) await writeOutput(diffPath, diff);
  reportFailures([
    { message: `${path} ${message}; ${diff ? `see ${diffPath}, and ` : ''}run without --check to update it` },
  ]);
}

/** Renders a figure to the path in `flags`. The default name includes `kind`, so that commands do not overwrite each other. */
export async function writeFigure(
  files: readonly string[],
  flags: FigureFlags,
  kind: string,
  render: (format: Format) => Promise<Buffer>,
): Promise<void> {
  const path = flags.output ?? `${getInputStem(files, flags)}.${kind}.${flags.format ?? FORMATS[0]}`;
  const format = resolveOutputFormat(path, flags.format, FORMATS);
  await checkOutputs([path], [...listInputPaths(files, flags), ...(flags.fonts ?? [])], flags);
  await saveFigure(path, await render(format), flags);
  if (flags.output === undefined && !flags.check) writeStderr(`wrote ${path}`);
}
