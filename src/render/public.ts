export type { Format } from '../core/image-formats.js';
export { checkFigure, type FigureCheck } from './check-figure.js';
