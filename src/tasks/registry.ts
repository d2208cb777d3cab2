import type { Task } from './task.js';

export const TASK_NAMES = ['detection', 'segmentation', 'spans'] as const;

/** A value of the `task` option. */
export type TaskName = (typeof TASK_NAMES)[number];

/** Each task is loaded when it is used. */
export const TASK_LOADERS: Record<TaskName | 'single-label' | 'multi-label', () => Promise<Task>> = {
  'single-label': async () => (await import('./single-label/task.js')).SINGLE_LABEL_TASK,
  'multi-label': async () => (await import('./multi-label/task.js')).MULTI_LABEL_TASK,
  detection: async () => (await import('./detection/detection-task.js')).DETECTION_TASK,
  segmentation: async () => (await import('./segmentation/segmentation-task.js')).SEGMENTATION_TASK,
  spans: async () => (await import('./spans/spans-task.js')).SPANS_TASK,
};

export function getTaskName(options: {
  task?: TaskName | undefined;
  multilabel?: boolean | undefined;
}): keyof typeof TASK_LOADERS {
  return options.task ?? (options.multilabel ? 'multi-label' : 'single-label');
}
