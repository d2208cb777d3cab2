import { getContrastColor } from '../../colormap/contrast.js';
import { createLimitError } from '../../core/diagnostics.js';
import { msg } from '../../core/message.js';
import { getHeight, getWidth } from '../../layout/box.js';
import { createBandScale, mapToRange } from '../../layout/scale.js';
import { toPixels } from '../../layout/style.js';
import { type Alignment, addText, measureText, type TextBlock } from '../../layout/text-block.js';
import type { Box, Mark } from '../../scene/scene.js';
import { shapeLine } from '../../text/line.js';
import { type Figure, listFontSizes } from '../figure.js';
import type { Heatmap } from './heatmap.js';
import type { HeatmapOptions } from './heatmap-options.js';

const CENTERED: Alignment = { horizontal: 'center', vertical: 'center' };
/** Between the values of neighbouring cells, in ems. */
const VALUE_GAP = 0.2;
/** 1,000 classes with their margins. */
const MAX_VALUES = 1003 ** 2;

/** The text in a heatmap's cells: how much space it needs, and where it goes. */
export class CellValues {
  /** The font sizes that may be used, largest first. */
  private readonly fontSizes: number[];
  private texts?: string[][];
  private patterns?: string[];

  constructor(
    private readonly figure: Figure<HeatmapOptions>,
    private readonly heatmap: Heatmap,
  ) {
    const { valueFontSize } = figure.options;
    this.fontSizes = valueFontSize === undefined ? listFontSizes(figure.style.font.points) : [valueFontSize];
    if (heatmap.values && heatmap.panels.length * heatmap.panels[0].cells.length > MAX_VALUES) {
      throw createLimitError(
        msg`cell values are drawn for at most 1,000 classes; set {values:false}, or show fewer classes`,
      );
    }
  }

  get minFontSize(): number {
    return this.fontSizes[this.fontSizes.length - 1];
  }

  /** The side of the smallest cell that holds every value at this font size. */
  getMinCellSize(points: number): number {
    const font = { ...this.figure.style.font, points };
    const sides = this.getPatterns().map((text) => {
      const { box } = measureText(font, text, CENTERED);
      return Math.max(getWidth(box) + VALUE_GAP * toPixels(this.figure.style, points), getHeight(box));
    });
    return Math.max(0, ...sides);
  }

  /** The largest font size at which every value stays inside a cell, if there is one. */
  findFontSize(cellSize: number): number | undefined {
    // Ruling out tiny cells first saves formatting a million values.
    if (cellSize < toPixels(this.figure.style, this.minFontSize)) return undefined;
    return this.fontSizes.find((points) => this.getMinCellSize(points) <= cellSize);
  }

  createMarks(frames: readonly Box[], points: number): Mark[] {
    const font = { ...this.figure.style.font, points };
    const { xNames, yNames, panels } = this.heatmap;
    const blocks = new Map<string, TextBlock>();
    const marks: Mark[] = [];
    for (const [index, { cells, palette }] of panels.entries()) {
      const frame = frames[index];
      const getX = mapToRange(createBandScale(xNames.length, false), frame.x0, frame.x1);
      const getY = mapToRange(createBandScale(yNames.length, true), frame.y0, frame.y1);
      this.getTexts()[index].forEach((text, cell) => {
        if (!text) return;
        const block = blocks.getOrInsertComputed(text, () => measureText(font, text, CENTERED));
        addText(
          marks,
          { block, x: getX(cell % xNames.length), y: getY(Math.floor(cell / xNames.length)) },
          getContrastColor(palette[cells[cell]]),
        );
      });
    }
    return marks;
  }

  private getTexts(): string[][] {
    this.texts ??= this.heatmap.panels.map(({ cells, getText }) => Array.from(cells, (_, cell) => getText(cell)));
    return this.texts;
  }

  /** A few texts that stand for all: each pattern of digits once, written with the font's widest digit. */
  private getPatterns(): string[] {
    if (!this.patterns) {
      const measureWidth = (digit: string): number => shapeLine(this.figure.style.font, digit).width;
      const widestDigit = [...'0123456789'].reduce((widest, digit) =>
        measureWidth(digit) > measureWidth(widest) ? digit : widest,
      );
      const distinct = this.getTexts().flatMap((texts) => [...new Set(texts)]);
      this.patterns = [...new Set(distinct.map((text) => text.replace(/\d/g, widestDigit)))].filter(Boolean);
    }
    return this.patterns;
  }
}
