import { pickOptions } from '../../core/options.js';
import { HEATMAP_READ_OPTIONS, readHeatmap } from '../../dataset/counted/read-heatmap.js';
import type { ChartReader } from '../chart-files.js';
import { parseNames } from '../class-names.js';
import { INPUT_OPTIONS } from '../input-options.js';
import { getSourceNames } from './source-names.js';

const { runNames, names } = INPUT_OPTIONS;

export const GRID_READER: ChartReader = {
  getOptions: () => ({ ...HEATMAP_READ_OPTIONS, runNames, names }),
  async read(_, files, options) {
    const sourceNames = getSourceNames(files, options.runNames);
    const grids = await Promise.all(
      files.map((file) => readHeatmap(file, pickOptions<object>(options, HEATMAP_READ_OPTIONS))),
    );
    return {
      data: grids.length > 1 || options.runNames ? new Map(grids.map((grid, i) => [sourceNames[i], grid])) : grids[0],
      resolved: { names: options.names && parseNames(options.names) },
    };
  },
};
