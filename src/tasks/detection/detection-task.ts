import { createUnitTask } from '../unit-task.js';
import { BoxMatcher } from './box-matcher.js';
import { DetectionMetrics, type ImageMatches } from './detection-metrics.js';

const NO_MATCHES: ImageMatches = { trueLabels: [], labels: [], scores: [], hitMasks: [], crowdMasks: [] };

export const DETECTION_TASK = createUnitTask<BoxMatcher, ImageMatches>({
  unit: 'image',
  sampleName: 'boxes',
  hasBackground: true,
  options: ['threshold', 'iou'],
  createMatcher: (options) => new BoxMatcher(options),
  getRunDetails({ hasScores, threshold, iou }, { rows, classes, resolveLabel }) {
    if (hasScores === false) return { iou };
    const images = rows.map(({ id, weight, details }) => ({
      id,
      weight,
      matches: details ?? NO_MATCHES,
      resolveLabel,
    }));
    return { threshold, iou, taskMetrics: new DetectionMetrics(images, classes) };
  },
});
