import { BoundedCache } from '../core/bounded-cache.js';
import { ConfmatError, createInputError, createOptionError } from '../core/diagnostics.js';
import { quoteValue } from '../core/format-value.js';
import { msg } from '../core/message.js';
import type { Point } from '../scene/scene.js';
import { mapOutline, type Outline, parseOutline } from './outline.js';

/** In multiples of the x-height, from the start of the baseline, y up. */
export interface Formula {
  outlines: Outline[];
  width: number;
  ascent: number;
  descent: number;
}

export type Typesetter = (tex: string) => Formula;

/** A node of MathJax's own DOM. */
interface SvgNode {
  kind: string;
  attributes?: Record<string, string>;
  children?: SvgNode[];
}

interface MathJax {
  init(config: object): Promise<{ tex2svg(tex: string, options: object): SvgNode }>;
}

type Transform = (point: Point) => Point;

/** In the units of MathJax's paths. */
const X_HEIGHT = 442;
/** These would load code, or keep definitions from one figure for the next. */
const EXCLUDED_PACKAGES = ['require', 'autoload', 'newcommand', 'configmacros', 'noundefined'];

const formulaCache = new BoundedCache<string, Formula>(1000);
let loading: Promise<Typesetter> | undefined;

function parseNumbers(text = ''): number[] {
  return text.split(/[\s,]+/).map(Number);
}

function applyTransforms(text: string, outer: Transform): Transform {
  return [...text.matchAll(/(\w+)\(([^)]*)\)/g)].reduce((parent: Transform, [, name, list]): Transform => {
    const [a, b = name === 'scale' ? a : 0] = parseNumbers(list);
    return ({ x, y }) => parent(name === 'scale' ? { x: a * x, y: b * y } : { x: x + a, y: y + b });
  }, outer);
}

/** A nested `svg` shows a part of a straight glyph, to stretch a bar or a bracket; clamping the points clips it. */
function enterViewport({ x = '0', y = '0', viewBox }: Record<string, string>, parent: Transform): Transform {
  const [left, bottom, width, height] = parseNumbers(viewBox);
  const clamp = (value: number, max: number): number => Math.max(0, Math.min(max, value));
  return (point) =>
    parent({ x: Number(x) + clamp(point.x - left, width), y: Number(y) + clamp(point.y - bottom, height) });
}

function collectOutlines(node: SvgNode, parent: Transform, tex: string): Outline[] {
  const { kind, attributes = {}, children = [] } = node;
  const transform = applyTransforms(
    attributes.transform ?? '',
    kind === 'svg' ? enterViewport(attributes, parent) : parent,
  );
  if (kind === 'path') return [mapOutline(parseOutline(attributes.d), transform)];
  if (kind === 'rect') {
    const [x, y, width, height] = ['x', 'y', 'width', 'height'].map((name) => Number(attributes[name] ?? 0));
    return [mapOutline(parseOutline(`M${x} ${y}H${x + width}V${y + height}H${x}`), transform)];
  }
  if (kind === 'g' || kind === 'svg') return children.flatMap((child) => collectOutlines(child, transform, tex));
  throw new ConfmatError(
    'MISSING_GLYPH',
    `the formula ${quoteValue(tex)} has a character or a rule that the math font lacks; move it out of the dollar signs`,
  );
}

function toFormula({ attributes, children = [] }: SvgNode, tex: string): Formula {
  const [, top, width, height] = parseNumbers(attributes?.viewBox).map((length) => length / X_HEIGHT);
  const outlines = children.flatMap((child) =>
    collectOutlines(child, ({ x, y }) => ({ x: x / X_HEIGHT, y: -y / X_HEIGHT }), tex),
  );
  return { outlines: outlines.filter(({ length }) => length > 0), width, ascent: -top, descent: height + top };
}

async function createTypesetter(): Promise<Typesetter> {
  let mathjax: MathJax;
  try {
    mathjax = require('mathjax');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error;
    throw createOptionError(msg`{math} needs the optional package mathjax; run "npm install mathjax@4"`);
  }
  const { tex2svg } = await mathjax.init({
    loader: { load: ['input/tex', 'output/svg'] },
    tex: {
      packages: { '[-]': EXCLUDED_PACKAGES },
      formatError(_: unknown, error: Error): never {
        throw error;
      },
    },
    svg: { fontCache: 'none', linebreaks: { inline: false } },
  });
  const convert = (tex: string): SvgNode => {
    try {
      return tex2svg(tex, { display: false });
    } catch (error) {
      if ((error as { retry?: unknown }).retry) throw error;
      throw createInputError(
        `the formula ${quoteValue(tex)} is not valid TeX (${(error as Error).message}); correct it, or write \\$ for a dollar sign`,
      );
    }
  };
  return (tex) => formulaCache.get(tex) ?? formulaCache.set(tex, toFormula(convert(tex).children?.[0] as SvgNode, tex));
}

/** The typesetter may throw an error with a `retry` promise, while MathJax loads a part of its font. */
export function loadTypesetter(): Promise<Typesetter> {
  loading ??= createTypesetter();
  return loading;
}
