import type { Block, GateLine, Row, TableBlock } from '../document.js';
import type { RunExplorer } from './run-explorer.js';

/** By name. The name of the only model is empty. */
export interface LinkTargets {
  modelExplorers: ReadonlyMap<string, RunExplorer>;
  sliceExplorers: ReadonlyMap<string, RunExplorer>;
  foldIds: ReadonlyMap<string, string>;
}

/** Gates past this many get no panel of their own. */
const MAX_LINKED_GATES = 1_000;

/** With several models, each model's cell opens that model's panel. */
function linkRow(row: Row, { columns }: TableBlock, { modelExplorers, foldIds }: LinkTargets): Row {
  const { label, group } = row;
  if (group !== undefined) return { ...row, foldId: foldIds.get(group) };
  if (label === undefined) return row;
  const cells = row.cells.map((cell, k) => ({
    ...cell,
    detail: modelExplorers.get(k === 0 ? '' : columns[k].heading)?.getClassDetail(label),
  }));
  return { ...row, cells };
}

function linkGate(gate: GateLine, { modelExplorers, sliceExplorers, foldIds }: LinkTargets): GateLine {
  const { label, group = '' } = gate;
  const explorer = sliceExplorers.get(group) ?? modelExplorers.get(group);
  return {
    ...gate,
    foldId: foldIds.get(group),
    detail: label === undefined ? undefined : explorer?.getClassDetail(label),
  };
}

/** Links a class to its panel and a group to its fold, in tables and in the gates that did not pass. */
export function linkBlock(block: Block, targets: LinkTargets): Block {
  if (block.kind === 'table') return { ...block, rows: block.rows.map((row) => linkRow(row, block, targets)) };
  if (block.kind !== 'verdict') return block;
  const gates = block.gates.map((gate, i) =>
    gate.status === 'passed' || i >= MAX_LINKED_GATES ? gate : linkGate(gate, targets),
  );
  return { ...block, gates };
}
