import type { OptionSchema } from '../core/options.js';
import type { Scene } from '../scene/scene.js';
import type { Figure } from './figure.js';
import type { FigureOptions } from './figure-options.js';

/** A chart: its options, and a function from data to a scene. Its render call and its flags are derived from it. */
export interface ChartDefinition<Data, Options extends FigureOptions> {
  options: OptionSchema<Options>;
  createScene(figure: Figure<Options>, data: Data): Scene;
}
