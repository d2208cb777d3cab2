import type { Task } from './task.js';

export const TASK_NAMES = ['detection', 'segmentation', 'spans'] as const;

/** A value of the `task` option. */
export type TaskName = (typeof TASK_NAMES)[number];

/** Each task is loaded when it is used. */
export const TASK_LOADERS: Partial<Record<TaskName | 'single-label' | 'multi-label', () => Promise<Task>>> = {
  detection: async () => (await import('./detection/detection-task.js')).DETECTION_TASK,
  segmentation: async () => (await import('./segmentation/segmentation-task.js')).SEGMENTATION_TASK,
  spans: async () => (await import('./spans/spans-task.js')).SPANS_TASK,
};
