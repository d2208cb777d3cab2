import { escapeXml } from '../../core/format-value.js';
import { type GateLine, listBlocks, type ReportDocument } from '../document.js';
import { toSingleLine } from './align.js';
import { writeTerminal } from './terminal.js';

function escapeText(text: string): string {
  return escapeXml(toSingleLine(text));
}

/** CI servers merge cases of one name. A name has the limit but never the value, so that it is stable across runs. */
function listCaseNames(gates: readonly GateLine[]): string[] {
  const usedNames = new Set<string>();
  return gates.map(({ name, group, relation, limit }) => {
    const stem = escapeText(`${name}${group === undefined ? '' : `@${group}`} ${relation} ${limit}`);
    let caseName = stem;
    for (let copy = 2; usedNames.has(caseName); copy++) caseName = `${stem} (${copy})`;
    usedNames.add(caseName);
    return caseName;
  });
}

/** GitLab shows a failure's body, and not its `message`. */
function writeOutcome({ gate, status, message }: GateLine): string {
  const text = escapeText(message);
  if (status === 'failed') return `<failure type="${escapeText(gate)}" message="${text}">${text}</failure>`;
  return `${status === 'inconclusive' ? `<skipped message="${text}"/>` : ''}<system-out>${text}</system-out>`;
}

/** A test case for each gate; an inconclusive one is skipped. The tables and notes are the suite's output. */
export function writeJunit(document: ReportDocument): string {
  const gates = listBlocks(document.blocks, 'verdict').flatMap((verdict) => verdict.gates);
  const countGates = (status: GateLine['status']): number => gates.filter((gate) => gate.status === status).length;
  const counts = `tests="${gates.length}" failures="${countGates('failed')}" errors="0" skipped="${countGates('inconclusive')}"`;
  const cases = listCaseNames(gates).map((name, i) => {
    const { group } = gates[i];
    const className = escapeText(group === undefined ? 'confmat' : `confmat.${group}`);
    return `    <testcase classname="${className}" name="${name}">${writeOutcome(gates[i])}</testcase>\n`;
  });
  const blocks = document.blocks.filter(({ kind }) => kind !== 'verdict');
  const output = writeTerminal({ ...document, blocks }, { terminalWidth: Number.MAX_SAFE_INTEGER });
  return [
    `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites ${counts}>\n`,
    `  <testsuite name="${escapeText(document.title || 'confmat')}" ${counts}>\n${cases.join('')}`,
    `    <system-out>${output.split('\n').map(escapeText).join('\n')}</system-out>\n  </testsuite>\n</testsuites>\n`,
  ].join('');
}
