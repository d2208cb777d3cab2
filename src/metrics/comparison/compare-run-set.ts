import { createInputError } from '../../core/diagnostics.js';
import type { Steps } from '../../core/steps.js';
import { checkCommonClass } from '../matrix/match-classes.js';
import { nameWarnings } from '../report/create-report.js';
import { runAsPart } from '../report/run-as-part.js';
import type { AnyRun } from '../run.js';
import { listModelEntries, listSliceEntries, type RunSet } from '../run-set.js';
import { compareRunPair } from './compare-pair.js';
import type { CompareOptions, Comparison, GroupedComparison } from './comparison-types.js';
import { type Pairing, type PairingRules, pairRuns } from './pair-runs.js';

type Options = CompareOptions & PairingRules;

function* compareCheckedPair(base: AnyRun, next: AnyRun, pairing: Pairing, options: Options): Steps<Comparison> {
  if (pairing.conflict) throw createInputError(pairing.conflict);
  return yield* compareRunPair(base, next, pairing, options);
}

/** Compares two runs, which must have a class in common. */
export function* compareOverall(
  base: AnyRun,
  next: AnyRun,
  options: Options,
  knownPairing?: Pairing,
): Steps<Comparison> {
  const pairing = knownPairing ?? (yield* pairRuns(base, next, options));
  const comparison = yield* compareCheckedPair(base, next, pairing, options);
  const [baseLabels, nextLabels] = [comparison.base, comparison.next].map(({ classes }) =>
    classes.map(({ label }) => label),
  );
  checkCommonClass({ labels: baseLabels }, { labels: nextLabels });
  return comparison;
}

/** Compares the groups of the same name. `completed` is the number of earlier parts, for progress. */
export function* compareGroups(
  baseGroups: ReadonlyMap<string, AnyRun>,
  nextGroups: ReadonlyMap<string, AnyRun>,
  options: Options,
  completed = 0,
): Steps<GroupedComparison> {
  const groups: GroupedComparison['groups'] = [];
  const lostGroups: string[] = [];
  for (const [name, base] of baseGroups) {
    const next = nextGroups.get(name);
    if (!next) {
      lostGroups.push(name);
      continue;
    }
    const steps = compareOverall(base, next, nameWarnings(options, name));
    const part = { completed: completed + groups.length, total: completed + baseGroups.size, name };
    groups.push({ name, comparison: yield* runAsPart(steps, part) });
  }
  if (groups.length === 0)
    throw createInputError('the runs have no group in common; use identical group names in both');
  return { groups, lostGroups: options.unpaired ? [] : lostGroups };
}

/** Compares the second of two models with the first, overall and with `by` in each slice. */
export function* compareRunSet(runs: RunSet, options: CompareOptions): Steps<Comparison | GroupedComparison> {
  const [base, next] = listModelEntries(runs);
  const [baseSlices, nextSlices] = [base, next].map(
    ({ model }) => new Map(listSliceEntries(runs, model).map(({ slice, run }) => [slice as string, run])),
  );
  const part = { completed: 0, total: 1 + baseSlices.size, name: next.model };
  const rules = { ...options, isRowOrderShared: runs.sources.length === 1 };
  const pairing = yield* runAsPart(pairRuns(base.run, next.run, rules), part);
  const overall = yield* runAsPart(compareOverall(base.run, next.run, options, pairing), part);
  if (baseSlices.size === 0) return overall;
  const sliceOptions = { ...options, isRowOrderShared: pairing.by === 'row' };
  return { ...(yield* compareGroups(baseSlices, nextSlices, sliceOptions, 1)), overall };
}
