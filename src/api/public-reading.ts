export { readNames } from '../dataset/names-file.js';
export type { ColumnSources } from '../dataset/open/column-sources.js';
export type { Input } from '../dataset/open/open-input.js';
export type { ReadOptions } from '../dataset/read-options.js';
export type { Source } from '../io/source.js';
export { readMatrix, readMultilabel, readPredictions, readScores } from './read.js';
