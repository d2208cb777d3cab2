export { checkFigure } from '../render/check-figure.js';
