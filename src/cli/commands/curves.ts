import { createClassNames } from '../../api/class-names.js';
import {
  renderCalibrationCurve,
  renderDetCurve,
  renderPrecisionRecallCurve,
  renderRocCurve,
  renderThresholdCurve,
} from '../../api/figures.js';
import { readRunSet } from '../../api/read-inputs.js';
import { CURVE_OPTIONS, type CurveFigureOptions } from '../../charts/curves/curve-options.js';
import { defineStringOption } from '../../core/option-rules.js';
import { type OptionSchema, pickOptions } from '../../core/options.js';
import type { Label } from '../../labels/label.js';
import type { Criterion } from '../../metrics/curves/best-threshold.js';
import type { ScoredSamples } from '../../metrics/curves/binary-problem.js';
import { CALIBRATION_OPTIONS, computeCalibrationCurve } from '../../metrics/curves/calibration.js';
import { computeDetCurve } from '../../metrics/curves/det.js';
import type { CurveOptions } from '../../metrics/curves/one-vs-rest.js';
import { precisionRecallCurve } from '../../metrics/curves/precision-recall.js';
import { rocCurve } from '../../metrics/curves/roc.js';
import { computeThresholdCurve } from '../../metrics/curves/threshold-curve.js';
import type { Run, Samples } from '../../metrics/run.js';
import { getRunScores } from '../../metrics/run-access.js';
import { isGrouped, listGroupEntries } from '../../metrics/run-set.js';
import type { CommandDefinition } from '../command.js';
import { defineFigureOutputOptions, type FigureFlags, writeFigure } from '../figure-output.js';
import { FILES_HELP, INPUT_FLAGS, toInputs } from '../inputs.js';
import { printWarning, TERMINAL_HANDLERS } from '../messages.js';

type Flags = FigureFlags & { best?: Criterion; bins?: number };

interface CurveCommand<Curve> {
  name: string;
  description: string;
  /** Of the computation. */
  options: OptionSchema;
  /** Whether the confidence of the predicted class may replace scores. */
  acceptsPredScore?: boolean;
  compute(input: { scores?: ScoredSamples; samples?: Samples }, flags: Flags): Curve;
  render(curves: Curve | Map<string, Curve>, options: CurveFigureOptions): Promise<Buffer>;
}

const { threshold: _threshold, rowAxis: _rowAxis, ...SCORE_INPUT_FLAGS } = INPUT_FLAGS;

async function drawCurves<Curve>(kind: CurveCommand<Curve>, files: string[], flags: Flags): Promise<void> {
  const classNames = createClassNames({ ...flags, ...TERMINAL_HANDLERS });
  await writeFigure(files, flags, kind.name, async (format) => {
    const request = { matrix: false, scores: 'required', predScore: kind.acceptsPredScore } as const;
    const runs = await readRunSet(toInputs(files), { ...flags, ...TERMINAL_HANDLERS }, request);
    const curves = new Map<string, Curve>();
    let classes: Label[] | undefined;
    for (const { name, run: anyRun } of listGroupEntries(runs)) {
      const run = { scores: getRunScores(anyRun), samples: (anyRun as Run).samples };
      if (run.scores?.yScore instanceof Map && !kind.acceptsPredScore) classes = [...run.scores.yScore.keys()];
      curves.set(name, kind.compute(run, flags));
    }
    const labels = classes && flags.labels && classNames.resolveNames(Array.from(flags.labels), classes);
    return kind.render(isGrouped(runs) || flags.runNames ? curves : [...curves.values()][0], {
      markBest: flags.best !== undefined,
      ...pickOptions<CurveFigureOptions>(flags, CURVE_OPTIONS),
      onWarning: printWarning,
      format,
      labels,
      names: classes && classNames.getNames(labels ?? classes),
    });
  });
}

function defineCurveCommand<Curve>(kind: CurveCommand<Curve>): CommandDefinition<Flags> {
  const { name, description } = kind;
  return {
    name,
    description,
    arguments: { '[files...]': `one for each model: ${FILES_HELP}` },
    options: {
      Output: { ...defineFigureOutputOptions(name), ...kind.options },
      Input: kind.acceptsPredScore ? INPUT_FLAGS : SCORE_INPUT_FLAGS,
      Figure: CURVE_OPTIONS,
    },
    examples: [
      `confmat ${name} scores.csv -o ${name}.png --positive spam`,
      `confmat ${name} forest.csv network.csv -o ${name}.pdf`,
      `confmat ${name} classes.csv --score "prob_*" -o ${name}.svg`,
    ],
    run: (files, flags) => drawCurves(kind, files, flags),
  };
}

function defineThresholdSweep<Curve>(
  defaultCriterion: Criterion,
  compute: (input: ScoredSamples & CurveOptions) => Curve,
): Pick<CurveCommand<Curve>, 'options' | 'compute'> {
  return {
    options: {
      best: defineStringOption(
        `mark the best threshold by youden, f1, f2, … (--mark-best: ${defaultCriterion})`,
        'criterion',
      ),
    },
    compute: ({ scores }, { best }) => compute({ ...(scores as ScoredSamples), best, onWarning: printWarning }),
  };
}

export const COMMANDS: readonly CommandDefinition<Flags>[] = [
  defineCurveCommand({
    name: 'roc',
    description: 'Draw ROC curves',
    ...defineThresholdSweep('youden', (input) => rocCurve({ ...input, compact: true })),
    render: renderRocCurve,
  }),
  defineCurveCommand({
    name: 'pr',
    description: 'Draw precision-recall curves',
    ...defineThresholdSweep('f1', (input) => precisionRecallCurve({ ...input, compact: true })),
    render: renderPrecisionRecallCurve,
  }),
  defineCurveCommand({
    name: 'det',
    description: 'Draw detection error tradeoff curves',
    ...defineThresholdSweep('youden', (input) => computeDetCurve({ ...input, compact: true })),
    render: renderDetCurve,
  }),
  defineCurveCommand({
    name: 'threshold',
    description: 'Draw precision, recall and F1 against the threshold',
    ...defineThresholdSweep('f1', (input) => computeThresholdCurve(input)),
    render: renderThresholdCurve,
  }),
  defineCurveCommand<ReturnType<typeof computeCalibrationCurve>>({
    name: 'calibration',
    description: 'Draw calibration curves',
    options: CALIBRATION_OPTIONS,
    acceptsPredScore: true,
    compute: ({ scores, samples }, { bins }) => computeCalibrationCurve({ ...(scores ?? (samples as Samples)), bins }),
    render: renderCalibrationCurve,
  }),
];
