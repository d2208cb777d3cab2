export * from './api/public-evaluation.js';
export * from './api/public-figures.js';
export * from './api/public-inspection.js';
export * from './api/public-reading.js';
export * from './api/public-reports.js';
export * from './metrics/index.js';
