import { createInputError } from '../core/diagnostics.js';
import { msg, referToOption } from '../core/message.js';
import type { RunSet } from '../metrics/run-set.js';
import type { Opened } from './open/open-input.js';
import type { ReadOptions, ReadRequest } from './read-options.js';
import { readTable } from './read-table.js';

const SAMPLE_OPTIONS = [
  'score',
  'threshold',
  'weight',
  'by',
  'predScore',
  'multilabel',
  'subject',
  'iou',
  'scheme',
] as const;

/** The runs in one input: one for each model, and with `by` one more for each of its groups. */
export async function readOpened(opened: Opened, options: ReadOptions, request: ReadRequest): Promise<RunSet> {
  if (opened.kind === 'table') return readTable(opened, options, request);
  const { name } = opened;
  const optionName = request.columns?.length ? 'show' : SAMPLE_OPTIONS.find((key) => (options[key] ?? false) !== false);
  if (optionName || !request.matrix) {
    const subject = optionName ? referToOption(optionName) : 'a curve';
    throw createInputError(
      msg`${subject} needs a row for each sample, and the input is a counted matrix; give the predictions`,
      { file: name },
    );
  }
  const { applyClassRules } = await import('./matrix-class-rules.js');
  const matrix = applyClassRules(name, opened.matrix, options, request);
  const { assumptions } = opened;
  const source = {
    name,
    rowCount: opened.matrix.labels.length,
    columns: {},
    ...(assumptions?.length ? { assumptions: [...assumptions] } : {}),
  };
  return { entries: [{ model: name, run: { matrix } }], sources: [source] };
}
