import { createUnitTask } from '../unit-task.js';
import { SpanMatcher } from './span-matcher.js';

export const SPANS_TASK = createUnitTask({
  unit: 'sentence',
  sampleName: 'spans',
  hasBackground: true,
  options: ['scheme'],
  createMatcher: (options) => new SpanMatcher(options),
});
