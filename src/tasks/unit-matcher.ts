import type { WarningOptions } from '../core/diagnostics.js';
import { type ClassRules, listLabelMapEntries } from '../labels/class-rules.js';
import type { Label } from '../labels/label.js';
import { toLabelKey } from '../labels/raw-label.js';
import type { Scheme } from './spans/decode-spans.js';

export interface MatchOptions extends ClassRules, WarningOptions {
  threshold?: number | undefined;
  iou?: number | undefined;
  scheme?: Scheme | undefined;
}

/** Receives the samples of one image or sentence. */
export interface SampleSink {
  /** Labels are raw: the class rules are applied later. Null is the background. */
  add(trueLabel: string | null, predictedLabel: string | null, count: number): void;
  omit(reason: 'ignored' | 'crowd' | 'excess', count: number): void;
}

/** Turns the rows of one model into samples. */
export interface UnitMatcher<Details = void> {
  /** The caller adds the location of the row to errors. */
  matchRow(trueCell: unknown, predictedCell: unknown, sink: SampleSink): Details;
  /** Validates what only all rows together show. */
  finish?(): void;
}

/** The class rules that a task needs before it counts, on raw labels. */
export function createRuleLookup({ ignore, labelMap }: ClassRules): {
  mapLabel(label: Label): Label;
  isIgnored(label: Label): boolean;
} {
  const targets = new Map(listLabelMapEntries(labelMap).map(([from, to]) => [toLabelKey(from), to]));
  const ignoredKeys = new Set([ignore ?? []].flat().map(toLabelKey));
  const mapLabel = (label: Label): Label => targets.get(toLabelKey(label)) ?? label;
  return {
    mapLabel,
    isIgnored: (label) => [label, mapLabel(label)].some((value) => ignoredKeys.has(toLabelKey(value))),
  };
}
