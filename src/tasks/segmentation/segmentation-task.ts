import { createUnitTask } from '../unit-task.js';
import { MaskMatcher } from './mask-matcher.js';

export const SEGMENTATION_TASK = createUnitTask({
  unit: 'image',
  sampleName: 'pixels',
  hasBackground: false,
  options: [],
  createMatcher: (options) => new MaskMatcher(options),
});
