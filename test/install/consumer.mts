import { strictEqual } from 'node:assert';
import { writeFileSync } from 'node:fs';
import { formatReport, type MatrixOptions, renderConfusionMatrix, renderRocCurve } from 'confmat';
import { checkMinimums, classificationReport, compareMatrices, confusionMatrix, rocCurve } from 'confmat/metrics';

const matrix = confusionMatrix({ yTrue: ['猫', '猫', '狗'], yPred: ['猫', '狗', '狗'] });
const options: MatrixOptions = { locale: 'zh' };
const png: Buffer = await renderConfusionMatrix(matrix, options);
writeFileSync('esm.png', png);

const pdf = await renderConfusionMatrix(matrix, { format: 'pdf', size: [4, 3] });
strictEqual(pdf.toString('latin1', 0, 4), '%PDF');
strictEqual((await new Response(pdf).arrayBuffer()).byteLength, pdf.length);
const curve = await renderRocCurve(rocCurve({ yTrue: [0, 1], yScore: [0.2, 0.7] }));
strictEqual(curve.toString('latin1', 1, 4), 'PNG');
strictEqual(formatReport(classificationReport(matrix)).includes('猫'), true);

// @ts-expect-error The types refuse an unknown value.
export const wrong: MatrixOptions = { normalize: 'rows' };

const label: string = classificationReport(matrix).classes[0].label;
strictEqual(checkMinimums(classificationReport(matrix), { 'macro.f1': 0.5, [`recall:${label}`]: 0.5 }).length, 0);
// @ts-expect-error The types refuse an unknown gate.
export const checkMisspelled = () => checkMinimums(classificationReport(matrix), { acuracy: 0.9 });
// @ts-expect-error The labels are strings.
export const wrongLabel: number = compareMatrices(matrix, matrix).classes[0].label;
