export { checkFigure, type FigureCheck } from './check-figure.js';
export type { Format } from './formats.js';
