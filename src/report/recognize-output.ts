const AVERAGE = '((macro|micro|weighted|samples|宏平均|微平均|加权平均|样本平均) )?';
/** The metrics that can open a table with no heading line, as version 0.2 wrote it. */
const METRIC = `(${[
  'precision|recall|specificity|sensitivity|ppv|npv|f[\\d.]+|f-beta|dice|jaccard|iou|lr[+-]|\\w+ likelihood ratio',
  '(balanced |subset |top-\\d+ )?accuracy|mcc|(linear |quadratic )?kappa|(hamming|log) loss|auc|ap|average precision',
  'brier|ece|[精召准][确回]率|特异度|灵敏度|[阳阴]性(预测值|似然比)|交并比|(平衡|子集|top-\\d+ )准确率|[线二][性次]加权 kappa',
  '(汉明|对数)损失|平均精度|brier 分数|期望校准误差',
].join('|')})`;
const SEPARATOR = '(,| {2,})';
const SUPPORT = `${SEPARATOR}(support|样本数)( +tp +fp +fn +tn)?`;
const CHANGE = ' (change|变化)( high)?';

const HEADING = '(Evaluation report|Comparison of two runs|评估报告|两次运行的比较)';

const SIGNATURES = [
  /^(## \S+ |% )?((PASSED|FAILED|INCONCLUSIVE): [\d,]+ of [\d,]+ gates|(通过|未通过|无定论)：.*项门槛)/,
  // An optional title, the line that names the runs, and a table.
  new RegExp(`^(.*\n)?${HEADING}((: |：).*(\n {2}.*)*)?\n\n(.*\n)?.*\\S {2,}\\S`),
  new RegExp(`^((## .*\n\n\\*\\*)|## |% )${HEADING}(: |：)`),
  /^(\| )?(true \/ predicted|predicted \/ true|真实 \/ 预测|预测 \/ 真实)(,| {2}| +\|)/,
  /^name,kind,.*\n("([^"]|"")*"|[^,\n]*),(class|average|overall|group|summary|metric),/,
  /^<\?xml .*\n<testsuites .*\n {2}<testsuite name="confmat"/,
  /^<!doctype html>\n<html lang="(en|zh)"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy"/,
  new RegExp(`^(score|指标)${SEPARATOR}(value|值|base|基准).*\n${AVERAGE}${METRIC}`, 'i'),
  new RegExp(`^(class|group|类别|分组)${SEPARATOR}${AVERAGE}${METRIC}(.*${SUPPORT}|.*${CHANGE})\n`, 'i'),
  /^\{\n {2}"passed": (true|false),\n {2}"sources": \[/,
  /^\{\n {2}"classes": \[\n {4}\{\n {6}"label": .*,\n {6}"(precision|base|auc|support)": /,
  /^\{\n {2}"groups": \[\n {4}\{\n {6}"name": .*,\n( {6}"(model|slice)": .*\n)* {6}"(report|comparison)": \{/,
  /^\{("groups":\[\{"name":"([^"\\]|\\.)*","matrix":\{)?("format":"confmat-matrix"|("labels":\[.*\],)?"normalize":"(true|pred|all)","(labels|values)":)/,
];

/**
 * Whether text is the start of a report that confmat wrote, in this version or an earlier one.
 * @param head The first few kilobytes of a file.
 */
export function isReportOutput(head: string): boolean {
  const text = head.replaceAll('\r\n', '\n');
  return SIGNATURES.some((signature) => signature.test(text));
}
