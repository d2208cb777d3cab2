import { escapeXml } from '../../core/format-value.js';
import type { GateResult } from '../../metrics/gates/gates.js';
import type { ReportDocument } from '../document.js';
import { toSingleLine } from './align.js';
import { writeTerminal } from './terminal.js';

function escapeText(text: string): string {
  return escapeXml(toSingleLine(text));
}

function writeTestCase({ gate, score, label, group, passed, message }: GateResult): string {
  const name = label === undefined ? score : `${score}:${label}`;
  const body = passed
    ? `<system-out>${escapeText(message)}</system-out>`
    : `<failure type="${escapeText(gate)}" message="${escapeText(message)}"/>`;
  return `    <testcase classname="${escapeText(group === undefined ? 'confmat' : `confmat.${group}`)}" name="${escapeText(name)}">${body}</testcase>\n`;
}

/** A test case for each gate. The tables, notes and warnings are the suite's output. */
export function writeJunit(document: ReportDocument): string {
  const gates = document.verdict?.gates ?? [];
  const counts = `tests="${gates.length}" failures="${gates.filter(({ passed }) => !passed).length}" errors="0"`;
  const output = writeTerminal({ ...document, verdict: undefined })
    .split('\n')
    .map(escapeText)
    .join('\n');
  const suite = `  <testsuite name="confmat" ${counts}>\n${gates.map(writeTestCase).join('')}    <system-out>${output}</system-out>\n  </testsuite>\n`;
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites ${counts}>\n${suite}</testsuites>\n`;
}
