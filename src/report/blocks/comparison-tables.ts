import { getDisplayNames } from '../../labels/names.js';
import type { Comparison, GroupedComparison } from '../../metrics/comparison/comparison-types.js';
import { getMetric, type MetricName } from '../../metrics/registry.js';
import { getScopeValues } from '../../metrics/report/report-values.js';
import type { Cell, Column, Row, TableBlock } from '../document.js';
import { type Estimate, isDefined, type MaybeNumber, type Notation } from '../notation.js';
import {
  createSummaryColumn,
  listAverageSpecs,
  listOverallNames,
  listOverallSpecs,
  readEstimate,
  readSummary,
  type SummaryColumn,
  showsPositiveOnly,
} from './metric-columns.js';
import { selectClassColumns } from './report-tables.js';
import { listFailedGroups, listFailedLabels } from './verdict.js';

type Sides = Record<'base' | 'next' | 'change', Estimate>;

const CLASS_METRICS = ['f1', 'fBeta', 'recall', 'precision'];

function listSideColumns({ strings }: Notation, group?: string): Column[] {
  return [strings.base, strings.next, strings.change].map((heading) => ({ heading, group }));
}

function getChange({ base, next, change }: Sides): number {
  return change.value ?? (next.value ?? Number.NaN) - (base.value ?? Number.NaN);
}

function listSideCells(sides: Sides, name: MetricName, notation: Notation): Cell[] {
  const valueCells = [sides.base, sides.next].map(({ value }) => ({
    text: value === undefined ? notation.strings.missing : notation.formatMetric(value, name),
  }));
  return [...valueCells, notation.createChangeCell({ value: getChange(sides), interval: sides.change.interval }, name)];
}

function readSides({ base, next, change, classes }: Comparison, column: SummaryColumn): Sides {
  const scope = column.getScope(base);
  const changes =
    typeof scope === 'number'
      ? classes.find(({ label }) => String(label) === String(base.classes[scope]?.label))?.change
      : getScopeValues(change, scope);
  return {
    base: readSummary(base, column),
    next: readSummary(next, column),
    change: readEstimate(changes, column.name),
  };
}

/** That of a named test, which the notes quote, where the metric has one. */
function findPValue(comparison: Comparison, column: SummaryColumn): MaybeNumber {
  const { delong, mcnemar } = comparison.tests ?? {};
  const namedTests: Partial<Record<MetricName, { pValue: number }>> = { auc: delong, accuracy: mcnemar };
  const test = column.getScope(comparison.base) === 'overall' ? namedTests[column.name] : undefined;
  return test?.pValue ?? readSides(comparison, column).change.pValue;
}

function createOverallTable(comparison: Comparison, notation: Notation): TableBlock {
  const { strings, options } = notation;
  const { base, next } = comparison;
  // An invalid rate of 0 in one run is shown if the other run has invalid predictions.
  const defaultSpecs = listOverallSpecs(next.invalidRate ? next : base, notation).filter(
    (spec) => spec in base === spec in next,
  );
  const columns = (options.metrics ?? defaultSpecs).map((spec) => createSummaryColumn(spec, [base, next], notation));
  const pValues = columns.map((column) => findPValue(comparison, column));
  const hasPValues = pValues.some(isDefined);
  return {
    kind: 'table',
    section: 'summary',
    title: strings.overallTitle,
    valueColumn: 2,
    columns: [
      { heading: strings.metric, isText: true },
      ...listSideColumns(notation),
      ...(hasPValues ? [{ heading: strings.pValue }] : []),
    ],
    rows: columns.map((column, i) => ({
      kind: 'overall',
      cells: [
        { text: column.heading },
        ...listSideCells(readSides(comparison, column), column.name, notation),
        ...(hasPValues ? [{ text: notation.formatPValue(pValues[i]) }] : []),
      ],
    })),
  };
}

function sortFailedFirst(rows: readonly Row[]): Row[] {
  return rows.toSorted((a, b) => Number(b.hasFailedGate) - Number(a.hasFailedGate));
}

function createClassTable({ classes, base }: Comparison, notation: Notation): TableBlock {
  const { strings, options } = notation;
  const displayNames = getDisplayNames(
    classes.map(({ label }) => label),
    options.names,
  );
  const columns = selectClassColumns(base, 'f1' in base.macro ? CLASS_METRICS : ['auc', 'averagePrecision'], notation);
  const failedLabels = listFailedLabels(options.gates);
  const rows = classes.map(({ label, ...values }, i): Row => {
    const cells = columns.flatMap(({ name }) => {
      const [before, after, change] = [values.base, values.next, values.change].map((side) => readEstimate(side, name));
      return listSideCells({ base: before, next: after, change }, name, notation);
    });
    return {
      kind: 'class',
      cells: [{ text: displayNames[i] }, ...cells],
      label,
      hasFailedGate: failedLabels.has(label),
    };
  });
  const shownRows = showsPositiveOnly(base, notation) ? rows.filter(({ label }) => label === base.positive) : rows;
  return {
    kind: 'table',
    section: 'classes',
    title: strings.classesSection,
    columns: [
      { heading: strings.class, isText: true },
      ...columns.flatMap(({ heading }) => listSideColumns(notation, heading)),
    ],
    rows: columns.length > 0 ? sortFailedFirst(shownRows) : [],
  };
}

/** The overall changes, and those of each class. A table may have no rows. */
export function listChangeTables(comparison: Comparison, notation: Notation): TableBlock[] {
  const tables = [createOverallTable(comparison, notation), createClassTable(comparison, notation)];
  return notation.options.format === 'csv' || notation.options.format === 'latex' ? tables.toReversed() : tables;
}

/** Groups that failed a gate come first, and then those whose first metric worsened most. */
export function createGroupChangeTable({ groups }: GroupedComparison, notation: Notation): TableBlock {
  const { strings, options } = notation;
  const reports = groups.map(({ comparison }) => comparison.base);
  const specs = options.metrics ?? [
    ...listOverallNames(reports[0]).slice(0, 1),
    ...listAverageSpecs(reports[0], ['f1'], notation),
  ];
  const columns = specs.map((spec) => createSummaryColumn(spec, reports, notation));
  const failedGroups = listFailedGroups(options.gates);
  const getImprovement = (comparison: Comparison): number => {
    const [column] = columns;
    if (!column) return 0;
    return (getMetric(column.name).lowerIsBetter ? -1 : 1) * getChange(readSides(comparison, column)) || 0;
  };
  const rows = groups
    .toSorted((a, b) => getImprovement(a.comparison) - getImprovement(b.comparison))
    .map(({ name, comparison }) => ({
      kind: 'group',
      cells: [
        { text: name },
        ...columns.flatMap((column) => listSideCells(readSides(comparison, column), column.name, notation)),
      ],
      group: name,
      hasFailedGate: failedGroups.has(name),
    }));
  return {
    kind: 'table',
    section: 'groups',
    title: strings.groupsSection,
    columns: [
      { heading: strings.group, isText: true },
      ...columns.flatMap(({ heading }) => listSideColumns(notation, heading)),
    ],
    rows: sortFailedFirst(rows),
  };
}
