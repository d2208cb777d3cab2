import { pickOptions } from '../../core/options.js';
import { readHeatmap } from '../../dataset/counted/read-heatmap.js';
import type { ChartReader } from '../chart-files.js';
import { parseNames } from '../class-names.js';
import { INPUT_OPTIONS } from '../input-options.js';
import { getSourceNames } from './source-names.js';

const { encoding, sheet, runNames, names } = INPUT_OPTIONS;
const GRID_OPTIONS = { encoding, sheet };

export const GRID_READER: ChartReader = {
  getOptions: () => ({ ...GRID_OPTIONS, runNames, names }),
  async read(_, files, options) {
    const sourceNames = getSourceNames(files, options.runNames);
    const grids = await Promise.all(files.map((file) => readHeatmap(file, pickOptions<object>(options, GRID_OPTIONS))));
    return {
      data: grids.length > 1 || options.runNames ? new Map(grids.map((grid, i) => [sourceNames[i], grid])) : grids[0],
      resolved: { names: options.names && parseNames(options.names) },
    };
  },
};
