import { formatInteger, quoteValue } from '../../core/format-value.js';
import { formatFixed } from '../../core/number-format.js';
import type { Label } from '../../labels/label.js';
import type { GateResult, GateStatus } from '../../metrics/gates/gate-types.js';
import { parseMetricSpec } from '../../metrics/metric-spec.js';
import { getMetric } from '../../metrics/registry.js';
import { type ClassKey, createClassNamer } from '../cell-counts.js';
import type { GateLine, VerdictBlock } from '../document.js';
import { isDefined, type Notation } from '../notation.js';

const STATUS_ORDER: readonly GateStatus[] = ['failed', 'inconclusive', 'passed'];
/** The class in a gate's message. */
const QUOTED_CLASS = /^(\S+ of )"(?:[^"\\]|\\.)*"/;

/** A gate that was stored by version 0.1 has no `status`. */
function getStatus({ status, passed }: GateResult): GateStatus {
  if (!passed) return 'failed';
  return status === 'inconclusive' ? status : 'passed';
}

export function listFailedLabels(gates: readonly GateResult[] = []): Set<Label | undefined> {
  return new Set(gates.filter(({ passed }) => !passed).map(({ label }) => label));
}

export function listFailedGroups(gates: readonly GateResult[] = []): Set<string | undefined> {
  return new Set(gates.filter(({ passed }) => !passed).map(({ group }) => group));
}

/** An undefined metric is the worst failure. */
function getShortfall({ kind, value, limit }: GateResult): number {
  if (!isDefined(value)) return Number.MAX_VALUE;
  return kind === 'min' ? limit - value : value - limit;
}

/** With more decimals where the usual number would print a value that fails as equal to its limit. */
function createGateFormat(shortfall: number | undefined, { formatNumber }: Notation): Notation['formatCount'] {
  if (!(shortfall && shortfall > 0) || Number(formatNumber(shortfall)) !== 0) return formatNumber;
  return (value) => formatFixed(value as number, Math.ceil(-Math.log10(shortfall)));
}

function describeSubject(gate: GateResult, className: string | undefined, notation: Notation): string {
  const { kind, score, group } = gate;
  const { strings, translate } = notation;
  let metric = translate(['lost samples', '缺失样本']);
  let direction = ['', ''];
  if (score !== 'lostSamples') {
    const { name, heading, average } = parseMetricSpec(score, notation.beta);
    metric = (average ? `${strings[average]} ` : '') + translate(heading);
    if (kind === 'maxDrop') direction = getMetric(name).lowerIsBetter ? ['rise in ', '升幅'] : ['drop in ', '降幅'];
  }
  const [ofClass, inGroup] = [
    className === undefined ? '' : translate([` of ${className}`, `${className} 的`]),
    group === undefined ? '' : translate([` in ${group}`, `${group} 中`]),
  ];
  return translate([direction[0] + metric + ofClass + inGroup, inGroup + ofClass + metric + direction[1]]);
}

function createChineseMessage(gate: GateResult, line: Omit<GateLine, 'message'>, notation: Notation): string {
  const { subject, value, limit, status } = line;
  if (!isDefined(gate.value)) return `${subject}无定义，不满足限值 ${limit}`;
  const bound = gate.kind === 'min' ? '下限' : '上限';
  const violation = gate.kind === 'min' ? '低于' : '超过';
  const sides =
    gate.base === undefined ? '' : `（${notation.formatNumber(gate.base)} → ${notation.formatNumber(gate.next)}）`;
  const significance = status === 'inconclusive' ? '，但不显著' : '';
  return `${subject}为 ${value}${sides}，${status === 'passed' ? '满足' : violation}${bound} ${limit}${significance}`;
}

function createGateLine(gate: GateResult, getName: (key: ClassKey) => string, notation: Notation): GateLine {
  const { score, label, group, kind } = gate;
  const className = label === undefined ? undefined : getName(String(label));
  const status = getStatus(gate);
  const shortfall = status !== 'passed' && isDefined(gate.value) ? getShortfall(gate) : undefined;
  const formatValue = score === 'lostSamples' ? notation.formatCount : createGateFormat(shortfall, notation);
  const line = {
    gate: gate.gate,
    status,
    name: (className === undefined ? score : `${score}:${className}`) + (kind === 'maxDrop' ? ' drop' : ''),
    label,
    group,
    subject: describeSubject(gate, className, notation),
    value: formatValue(gate.value),
    limit: String(Number(gate.limit)),
    relation: kind === 'min' ? '≥' : '≤',
    shortfall: shortfall === undefined ? '' : formatValue(shortfall),
  } as const;
  if (notation.options.locale === 'zh') return { ...line, message: createChineseMessage(gate, line, notation) };
  // The gate may have been evaluated without these names.
  const message =
    notation.options.names && className !== undefined
      ? gate.message.replace(QUOTED_CLASS, (_, prefix) => prefix + quoteValue(className))
      : gate.message;
  return { ...line, message };
}

function createHeadline(gates: readonly GateLine[], { translate }: Notation): string {
  const total = formatInteger(gates.length);
  const [failed, inconclusive, passed] = STATUS_ORDER.map((status) =>
    formatInteger(gates.filter((gate) => gate.status === status).length),
  );
  if (failed !== '0') {
    const suffix =
      inconclusive === '0' ? '' : translate([`, ${inconclusive} inconclusive`, `，${inconclusive} 项无定论`]);
    return translate([`FAILED: ${failed} of ${total} gates`, `未通过：${total} 项门槛中的 ${failed} 项`]) + suffix;
  }
  if (inconclusive === '0') return translate([`PASSED: ${total} of ${total} gates`, `通过：全部 ${total} 项门槛`]);
  return translate([
    `INCONCLUSIVE: ${inconclusive} of ${total} gates; ${passed} passed, none failed`,
    `无定论：${total} 项门槛中的 ${inconclusive} 项；${passed} 项通过，无未通过项`,
  ]);
}

/** Undefined if there are no gates. */
export function createVerdict(notation: Notation): VerdictBlock | undefined {
  const { gates: results = [] } = notation.options;
  if (results.length === 0) return undefined;
  const getName = createClassNamer([], notation);
  const getOrder = (gate: GateResult): number => STATUS_ORDER.indexOf(getStatus(gate));
  const gates = results
    .toSorted(
      (a, b) => getOrder(a) - getOrder(b) || (getStatus(a) === 'passed' ? 0 : getShortfall(b) - getShortfall(a)),
    )
    .map((gate) => createGateLine(gate, getName, notation));
  return {
    kind: 'verdict',
    section: 'summary',
    status: gates[0].status,
    headline: createHeadline(gates, notation),
    gates,
  };
}
