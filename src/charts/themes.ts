import type { Style } from '../layout/style.js';

/** matplotlib's colour cycle, Tableau 10. */
const TABLEAU = [
  '#1f77b4',
  '#ff7f0e',
  '#2ca02c',
  '#d62728',
  '#9467bd',
  '#8c564b',
  '#e377c2',
  '#7f7f7f',
  '#bcbd22',
  '#17becf',
];
/** Okabe and Ito's palette for colour-blind readers, with dark and light colours in turn. */
const OKABE_ITO = [
  '#000000',
  '#d55e00',
  '#0072b2',
  '#e69f00',
  '#009e73',
  '#56b4e9',
  '#cc79a7',
  '#777777',
  '#882255',
  '#999933',
];
const LIGHT_TABLEAU = [
  '#6cb4ee',
  '#ffa94d',
  '#69db7c',
  '#ff8787',
  '#c5a3ff',
  '#d7b49e',
  '#f7a8dc',
  '#c1c1c1',
  '#e6e65c',
  '#66e0ef',
];

const MATPLOTLIB = {
  options: { fontFamily: 'dejavu', fontSize: 10, dpi: 100, cmap: 'Greens', colors: TABLEAU, lineWidth: 1.5 },
  foreground: 0x000000,
  background: 0xffffff,
  lengths: { ruleWidth: 0.8, tickLength: 3.5, tickPad: 3.5, labelPad: 4, titlePad: 6, offsetPad: 3 },
  margin: 1.08,
  titleScale: 1.2,
};

/** Defaults for options, and the style that has no option. */
export interface Theme extends Pick<Style, 'foreground' | 'background' | 'lengths' | 'margin' | 'titleScale'> {
  options: Record<string, unknown>;
}

export const THEMES = {
  default: MATPLOTLIB,
  paper: {
    ...MATPLOTLIB,
    options: {
      fontFamily: 'serif',
      fontSize: 8,
      dpi: 300,
      title: '',
      cmap: 'Blues',
      colors: OKABE_ITO,
      lineStyles: ['solid', 'dashed', 'dashdot', 'dotted'],
      lineWidth: 1,
    },
    lengths: { ruleWidth: 0.5, tickLength: 2, tickPad: 2, labelPad: 3, titlePad: 3, offsetPad: 2 },
    margin: 0.25,
    titleScale: 1,
  },
  dark: {
    ...MATPLOTLIB,
    options: { ...MATPLOTLIB.options, fontSize: 12, dpi: 150, cmap: 'magma', colors: LIGHT_TABLEAU, lineWidth: 2 },
    foreground: 0xf0f0f0,
    background: 0x181818,
  },
} satisfies Record<string, Theme>;
