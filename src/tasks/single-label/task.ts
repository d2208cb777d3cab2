import type { Task } from '../task.js';
import { createRunBuilder } from './build-run.js';
import { mergeStates } from './merge-states.js';
import { isRawLabel, resolveRawTrueLabels } from './resolve-classes.js';
import { SingleLabelScanner, type SingleLabelState } from './scanner.js';

/** A row is a sample with one true and one predicted label, or with scores. */
export const SINGLE_LABEL_TASK: Task<SingleLabelState> = {
  unsupportedOptions: ['iou', 'scheme'],
  createScanner: (plan, expectedRowCount) => new SingleLabelScanner(plan, expectedRowCount),
  merge: mergeStates,
  listTrueLabels: ({ truth }, options) => [
    ...new Set(resolveRawTrueLabels(truth, { ...options, labelMap: undefined }).filter(isRawLabel)),
  ],
  finish: (state, context) =>
    createRunBuilder({ ...context, state, rawTrueLabels: resolveRawTrueLabels(state.truth, context.options) }),
};
