import { getContrastColor } from '../../colormap/contrast.js';
import { createLimitError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { getHeight, getWidth } from '../../layout/box.js';
import { createBandScale, mapToRange } from '../../layout/scale.js';
import { toPixels } from '../../layout/style.js';
import { type Alignment, addText, createTextMeasurer, measureText, type TextBlock } from '../../layout/text-block.js';
import type { Box, Mark } from '../../scene/scene.js';
import { shapeLine } from '../../text/line.js';
import { type Figure, listFontSizes } from '../figure.js';
import type { CellColors, Heatmap } from './heatmap.js';
import type { HeatmapOptions } from './heatmap-options.js';

const CENTERED: Alignment = { horizontal: 'center', vertical: 'center' };
/** Between the values of neighbouring cells, in ems. */
const VALUE_GAP = 0.2;
/** 1,000 classes with their margins. */
const MAX_VALUES = 1003 ** 2;

/** Requested values shrink past the legible size, by this step and to this minimum in points, so as not to overprint. */
const SMALL_FONT = { step: 0.25, min: 3 };

/** The font size of the inner cells, then of the margins, then of their corner. Undefined where no text is drawn. */
export type ValueFontSizes = (number | undefined)[];

/** The text in a heatmap's cells: how much space it needs, and where it goes. */
export class CellValues {
  /** The legible font sizes that may be used, largest first. */
  private readonly fontSizes: number[];
  private readonly minCellSizes = new Map<string, number>();
  private texts?: string[][];
  private patterns?: string[][];

  constructor(
    private readonly figure: Figure<HeatmapOptions>,
    private readonly heatmap: Heatmap,
  ) {
    const { valueFontSize } = figure.options;
    this.fontSizes = valueFontSize === undefined ? listFontSizes(figure.style.font.points) : [valueFontSize];
    if (heatmap.values && heatmap.panels.length * heatmap.xNames.length * heatmap.yNames.length > MAX_VALUES) {
      throw createLimitError(
        msg`cell values are drawn for at most 1,000 classes; set {values:false}, or show fewer classes`,
      );
    }
  }

  get minFontSize(): number {
    return this.fontSizes[this.fontSizes.length - 1];
  }

  /** The side of the smallest cell that holds every value legibly. */
  getMinCellSize(): number {
    return Math.max(...this.getPatterns().map((_, region) => this.measureRegion(region, this.minFontSize)));
  }

  isLegible(cellSize: number): boolean {
    // Ruling out tiny cells first saves formatting a million values.
    return cellSize >= toPixels(this.figure.style, this.minFontSize) && this.getMinCellSize() <= cellSize;
  }

  /** The largest sizes at which values stay inside their cells. Only a stated `valueFontSize` overflows. */
  findFontSizes(cellSize: number): ValueFontSizes {
    const { values } = this.heatmap;
    if (values === false || !(values || this.isLegible(cellSize))) return [];
    const { valueFontSize } = this.figure.options;
    if (valueFontSize !== undefined) return this.getPatterns().map(() => valueFontSize);
    const sizes = [...this.fontSizes];
    for (let size = this.minFontSize - SMALL_FONT.step; size >= SMALL_FONT.min; size -= SMALL_FONT.step)
      sizes.push(size);
    let limit = Infinity;
    return this.getPatterns().map((_, region) => {
      const size = sizes.find((points) => points <= limit && this.measureRegion(region, points) <= cellSize);
      limit = size ?? 0;
      return size;
    });
  }

  createMarks(frames: readonly Box[], colors: readonly CellColors[], fontSizes: ValueFontSizes): Mark[] {
    const { xNames, yNames } = this.heatmap;
    const marks: Mark[] = [];
    if (fontSizes[0] === undefined) return marks;
    const measurers = fontSizes.map(
      (points) => points && createTextMeasurer({ ...this.figure.style.font, points }, CENTERED),
    );
    const blocksByRegion = fontSizes.map(() => new Map<string, TextBlock>());
    for (const [index, { cells, palette }] of colors.entries()) {
      const frame = frames[index];
      const getX = mapToRange(createBandScale(xNames.length, false), frame.x0, frame.x1);
      const getY = mapToRange(createBandScale(yNames.length, true), frame.y0, frame.y1);
      this.getTexts()[index].forEach((text, cell) => {
        const region = this.getRegion(cell);
        const measure = measurers[region];
        if (!text || !measure) return;
        const block = blocksByRegion[region].getOrInsertComputed(text, measure);
        addText(
          marks,
          { block, x: getX(cell % xNames.length), y: getY(Math.floor(cell / xNames.length)) },
          getContrastColor(palette[cells[cell]]),
        );
      });
    }
    return marks;
  }

  /** An index into `ValueFontSizes`. */
  private getRegion(cell: number): number {
    const { xNames, yNames, hasMargins } = this.heatmap;
    if (!hasMargins) return 0;
    return Number((cell + 1) % xNames.length === 0) + Number(cell >= xNames.length * (yNames.length - 1));
  }

  /** The side of the smallest cell that holds every value of a region at this font size. */
  private measureRegion(region: number, points: number): number {
    return this.minCellSizes.getOrInsertComputed(`${region} ${points}`, () => {
      const font = { ...this.figure.style.font, points };
      const sides = this.getPatterns()[region].map((text) => {
        const { box } = measureText(font, text, CENTERED);
        return Math.max(getWidth(box) + VALUE_GAP * toPixels(this.figure.style, points), getHeight(box));
      });
      return Math.max(0, ...sides);
    });
  }

  private getTexts(): string[][] {
    const { xNames, yNames, panels } = this.heatmap;
    this.texts ??= panels.map(({ getText }) =>
      new Array<string>(xNames.length * yNames.length).fill('').map((_, cell) => getText(cell)),
    );
    return this.texts;
  }

  /** For each region, a few texts that stand for all: each pattern of digits once, in the font's widest digit. */
  private getPatterns(): string[][] {
    if (!this.patterns) {
      const digitWidths = [...'0123456789'].map((digit) => shapeLine(this.figure.style.font, digit).width);
      const widestDigit = String(digitWidths.indexOf(Math.max(...digitWidths)));
      const distinct = Array.from({ length: this.heatmap.hasMargins ? 3 : 1 }, () => new Set<string>());
      for (const texts of this.getTexts()) {
        for (let cell = 0; cell < texts.length; cell++)
          if (texts[cell]) distinct[this.getRegion(cell)].add(texts[cell]);
      }
      this.patterns = distinct.map((texts) => [...new Set([...texts].map((text) => text.replace(/\d/g, widestDigit)))]);
    }
    return this.patterns;
  }
}
