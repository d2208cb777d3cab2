import { COMPARISON_OPTIONS, MATRIX_OPTIONS, type MatrixOptions } from '../charts/matrix/matrix-options.js';
import { ConfmatError } from '../core/diagnostics.js';
import { escapeControlCharacters } from '../core/format-value.js';
import { type Locale, type Phrase, translate } from '../core/locale.js';
import { omitOptions, pickOptions } from '../core/options.js';
import { BINNING_OPTIONS } from '../metrics/curves/calibration-options.js';
import type { ResultContext } from '../metrics/results.js';
import type { AnyRun, Run } from '../metrics/run.js';
import { getRunLabels, getRunScores, isMultilabelRun } from '../metrics/run-access.js';
import { isGrouped, listGroupEntries, listModelEntries } from '../metrics/run-set.js';
import { type Block, createNote, type Section } from '../report/document.js';
import { MAX_GRID_CLASSES } from '../report/html/run-explorer.js';
import {
  renderCalibrationCurve,
  renderComparison,
  renderConfusionMatrix,
  renderPrecisionRecallCurve,
  renderRocCurve,
} from './figures.js';

type Settings = Readonly<Record<string, unknown>> & { locale?: Locale | undefined };

interface Embedding {
  section: Section;
  title: Phrase;
  render(): Promise<Buffer>;
}

const MAX_MATRIX_FIGURES = 4;
/** In inches. A phone then scales a curve's text by no less than three quarters. */
const CURVE_WIDTH = 4.8;
const SMALL_MATRIX_WIDTH = 3.4;
const MAX_SMALL_CLASSES = 4;
const MAX_DESCRIPTION_LENGTH = 600;
/** What a figure's notices advise does not apply to a page that has the numbers too. */
const EMBEDDED = { format: 'svg', onWarning: (): void => {} } as const;

/** The figure of `confmat report` or `confmat compare` with an image output. */
export function renderResultFigure({ kind, runs }: ResultContext, settings: Settings): Promise<Buffer> {
  const models = listModelEntries(runs);
  if (kind === 'comparison') {
    const runNames = [models[0].model, models[1].model] as const;
    return renderComparison(models[0].run, models[1].run, { runNames, ...pickOptions(settings, COMPARISON_OPTIONS) });
  }
  const input = isGrouped(runs) ? new Map(listGroupEntries(runs).map(({ name, run }) => [name, run])) : models[0].run;
  const options = pickOptions<MatrixOptions>(settings, MATRIX_OPTIONS);
  const labels = getRunLabels(models[0].run);
  // In a report, `positive` may name one of many classes, and by its display name.
  const positive = labels.length === 2 ? labels.find((label) => String(label) === String(options.positive)) : undefined;
  return renderConfusionMatrix(input, { ...options, positive });
}

/** An SVG's own description lists its classes, or its curves with their areas. */
function readDescription(svg: string): string {
  const text = (/<desc>(.*?)<\/desc>/s.exec(svg)?.[1] ?? '').replace(/&#(\d+);/g, (_, code) =>
    String.fromCharCode(code),
  );
  return text.length > MAX_DESCRIPTION_LENGTH ? `${text.slice(0, MAX_DESCRIPTION_LENGTH).toWellFormed()}…` : text;
}

/** A figure that does not apply, such as the calibration of logits, is replaced by the reason. */
async function embedFigure({ section, title, render }: Embedding, { locale, theme }: Settings): Promise<Block> {
  const name = translate(title, locale);
  try {
    const svg = await render();
    const description = `${name}. ${escapeControlCharacters(readDescription(String(svg)))}`;
    const url = `data:image/svg+xml;base64,${svg.toString('base64')}`;
    return { kind: 'figure', section, description, url, isDark: theme === 'dark' };
  } catch (error) {
    if (!(error instanceof ConfmatError)) throw error;
    return createNote(
      translate([`${name}: not drawn: ${error.message}`, `${name}：未绘制：${error.message}`], locale),
      section,
    );
  }
}

/** One figure for each model, so that they stack on a narrow screen. */
function listMatrixEmbeddings(
  models: ReadonlyMap<string, AnyRun>,
  isComparison: boolean,
  settings: Settings,
): Embedding[] {
  const options = pickOptions<Record<string, unknown>>(settings, omitOptions(MATRIX_OPTIONS, ['mean', 'positive']));
  return [...models].slice(0, MAX_MATRIX_FIGURES).flatMap(([name, run]): Embedding[] => {
    const hasGrid = !isMultilabelRun(run) && getRunLabels(run).length <= MAX_GRID_CLASSES;
    if (!(isMultilabelRun(run) ? run.yPred : run.matrix) || (hasGrid && models.size > 1 && !isComparison)) return [];
    const title: Phrase = [`Confusion matrix of ${name}`, `${name} 的混淆矩阵`];
    const isByRow = !isMultilabelRun(run) && (options.normalize ?? 'true') === 'true';
    const rateTitle = isByRow ? translate(['Row rates', '行比例'], settings.locale) : '';
    const isSmall = hasGrid && !options.size && getRunLabels(run).length <= MAX_SMALL_CLASSES;
    const figureOptions = {
      ...(isByRow && { normalize: 'true' as const }),
      // Figures side by side share a colour scale.
      ...(isByRow && hasGrid && !options.scale && { vmin: 0, vmax: 1 }),
      ...(!options.theme && { cmap: 'Blues', crop: true, zeros: !isByRow }),
      ...(isSmall && { width: SMALL_MATRIX_WIDTH, fontSize: 9 }),
      ...options,
      ...EMBEDDED,
      title: models.size > 1 ? name : rateTitle,
    };
    return [{ section: 'matrix', title, render: () => renderConfusionMatrix(run, figureOptions) }];
  });
}

function listCurveEmbeddings(models: ReadonlyMap<string, AnyRun>, settings: Settings): Embedding[] {
  const { locale, names, theme, fonts, fontFamily, signal, onProgress } = settings;
  const options = { ...EMBEDDED, signal, onProgress, locale, theme, fonts, fontFamily, width: CURVE_WIDTH };
  const listEmbedding = (
    title: Phrase,
    isApplicable: (run: Partial<Run> & AnyRun) => unknown,
    render: (input: AnyRun | Map<string, AnyRun>, figureOptions: object) => Promise<Buffer>,
  ): Embedding[] => {
    const entries = [...models].filter(([, run]) => isApplicable(run as Run));
    if (entries.length === 0) return [];
    const [[, first]] = entries;
    // A list of names is by class, and does not fit one binary curve or several models.
    const hasClassCurves = models.size === 1 && (getRunScores(first)?.yScore instanceof Map || 'taskMetrics' in first);
    const input = models.size === 1 ? first : new Map(entries);
    return [
      {
        section: 'curves',
        title,
        render: () => render(input, { ...options, names: hasClassCurves ? names : undefined }),
      },
    ];
  };
  return [
    ...listEmbedding(['ROC curves', 'ROC 曲线'], getRunScores, renderRocCurve),
    ...listEmbedding(
      ['Precision-recall curves', '精确率-召回率曲线'],
      (run) => getRunScores(run) ?? run.taskMetrics,
      renderPrecisionRecallCurve,
    ),
    ...listEmbedding(
      ['Calibration', '校准曲线'],
      (run) => !isMultilabelRun(run) && (run.scores ?? run.samples?.predScore),
      (input, figureOptions) =>
        renderCalibrationCurve(input, { ...figureOptions, ...pickOptions<object>(settings, BINNING_OPTIONS) }),
    ),
  ];
}

/** The figures of the HTML report, as SVG. */
export async function listFigureBlocks({ kind, runs }: ResultContext, settings: Settings): Promise<Block[]> {
  const models = new Map(listModelEntries(runs).map(({ model, run }) => [model, run]));
  const matrices = listMatrixEmbeddings(models, kind === 'comparison', settings);
  const embeddings = [...matrices, ...listCurveEmbeddings(models, settings)];
  const blocks = await Promise.all(embeddings.map((embedding) => embedFigure(embedding, settings)));
  if (matrices.length === 0 || models.size <= MAX_MATRIX_FIGURES) return blocks;
  const omission: Phrase = [
    `Matrices are drawn for the first ${MAX_MATRIX_FIGURES} of ${models.size} models.`,
    `${models.size} 个模型中，前 ${MAX_MATRIX_FIGURES} 个绘制了矩阵。`,
  ];
  return [...blocks, createNote(translate(omission, settings.locale), 'matrix')];
}
