// Compiled, never run, by types.test.ts.
import type * as Types from 'confmat';
import * as confmat from 'confmat';

/** Every option may be passed as `undefined`. */
declare function createUnset<Options>(): Record<keyof Options, undefined>;

const matrix: Types.ConfusionMatrix = await confmat.readMatrix('a.csv');
const run = await confmat.readPredictions('a.csv');
const scores = await confmat.readScores('a.csv');

await confmat.readMatrix('a.csv', createUnset<Types.ReadOptions>());
await confmat.evaluateRuns('a.csv', createUnset<Types.EvaluateRunsOptions>());
await confmat.compareRuns('a.csv', 'b.csv', createUnset<Types.CompareRunsOptions>());
await confmat.renderConfusionMatrix(matrix, createUnset<Types.MatrixOptions>());
await confmat.renderComparison(matrix, matrix, createUnset<Types.ComparisonOptions>());
await confmat.renderHeatmap({ values: [[1]] }, createUnset<Types.HeatmapOptions>());
await confmat.renderRocCurve(confmat.rocCurve(scores), createUnset<Types.CurveFigureOptions>());
confmat.confusionMatrix({ yTrue: [0], yPred: [0], sampleWeight: undefined, ...createUnset<Types.CountingOptions>() });
confmat.rocCurve({ yTrue: [0], yScore: [0], positive: undefined, ...createUnset<Types.CurveOptions>() });
confmat.compareMatrices(run, run, createUnset<Types.CompareOptions>());
confmat.formatReport(
  confmat.classificationReport(run, createUnset<Types.ReportOptions>()),
  createUnset<Types.TextOptions>(),
);

export const bySite: Map<string, Types.ConfusionMatrix> = await confmat.readMatrix('a.csv', { by: 'site' });
const groupedOptions = { by: ['site', 'sex'] };
// @ts-expect-error With `by`, the result is a Map.
export const notMatrix: Types.ConfusionMatrix = await confmat.readMatrix('a.csv', groupedOptions);

export const areas: number[] = [confmat.rocCurve(scores).auc, confmat.rocCurve(run).auc];
export const accuracy: number = confmat.classificationReport({ yTrue: [0, 1], yPred: [0, 1] }).accuracy;
await confmat.renderConfusionMatrix(run);
confmat.formatMatrix(run);

const result = await confmat.evaluateRuns(new Map([['model', 'a.csv']]), { min: { accuracy: 0.9 } });
export const passed: boolean = result.passed;
export const page: Buffer = await confmat.renderReport(result, createUnset<Types.RenderReportOptions>());
// @ts-expect-error The types refuse an unknown gate.
await confmat.evaluateRuns('a.csv', { min: { acuracy: 0.9 } });
