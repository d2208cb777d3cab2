export { type HeatmapReadOptions, type HeatmapTable, readHeatmap } from '../dataset/counted/read-heatmap.js';
export type { FieldSample } from '../dataset/inspect.js';
export { type InputDescription, inspectInput } from './inspect-input.js';
