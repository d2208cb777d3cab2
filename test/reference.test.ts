import { globSync, readFileSync } from 'node:fs';
import * as confmat from 'confmat';
import { expect, test } from 'vitest';
import { getCommandSchema } from '../src/cli/command.js';
import { loadCommands } from '../src/cli/load-commands.js';
import { formatFlag } from '../src/cli/messages.js';
import { getMetric, METRIC_NAMES } from '../src/metrics/registry.js';
import { resolveProjectPath } from './support/files';

const DECLARATIONS = globSync(resolveProjectPath('dist/types/**/*.d.ts'))
  .map((path) => readFileSync(path, 'utf8'))
  .join('\n');

/** One export's section, from its TSDoc and its declared signatures. */
function formatSection(name) {
  const comment =
    new RegExp(`/\\*\\*((?:(?!\\*/)[^])*)\\*/\\nexport declare (?:function|class) ${name}\\b`).exec(
      DECLARATIONS,
    )?.[1] ?? '';
  const [summary, ...tags] = comment
    .replace(/^ \* ?/gm, '')
    .trim()
    .split(/\n@/);
  const listTags = (tag) => tags.filter((text) => text.startsWith(tag)).map((text) => text.slice(tag.length).trim());
  expect(listTags('example'), `the TSDoc of ${name}`).toHaveLength(1);
  const signatures = [
    ...DECLARATIONS.matchAll(new RegExp(`^export declare (function ${name}\\b[^]*?\\): .*(?:\\n[ }].*)*);$`, 'gm')),
  ].map(([, signature]) => signature.replace(/\s+/g, ' '));
  const facts = [
    ...listTags('param').map((text) => text.replace(/^\w+/, '`$&`:')),
    ...listTags('returns').map((text) => `Returns: ${text}`),
    ...listTags('throws').map((text) => `Throws ${text}`),
  ];
  const blocks = [
    `## ${name}`,
    signatures.length > 0 && `\`\`\`ts\n${signatures.join('\n')}\n\`\`\``,
    summary,
    facts.map((fact) => `- ${fact}`).join('\n'),
    `\`\`\`ts\n${listTags('example')[0]}\n\`\`\``,
  ];
  return blocks.filter(Boolean).join('\n\n');
}

test('the API reference has the TSDoc of every export', async () => {
  const names = Object.entries(confmat)
    .flatMap(([name, value]) => (typeof value === 'function' ? name : []))
    .sort((a, b) => a.localeCompare(b, 'en'));
  const introduction =
    '# API reference\n\nEvery export of `confmat`. [Options](options.md) lists what they accept. `npm run snapshots` writes this page from the TSDoc.';
  await expect(`${[introduction, ...names.map(formatSection)].join('\n\n')}\n`).toMatchFileSnapshot(
    resolveProjectPath('docs/api.md'),
  );
});

function formatTable(header, rows) {
  const escapeCell = (text) => text.replaceAll('|', '\\|');
  return [header, header.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map(escapeCell).join(' | ')} |`)
    .join('\n');
}

function formatFlagSyntax(name, { flag, isConfigOnly }) {
  if (isConfigOnly) return '';
  if ('placeholder' in flag)
    return [`${formatFlag(name)} ${flag.placeholder}`, ...(flag.negatedHelp ? [formatFlag(name, false)] : [])]
      .map((text) => `\`${text}\``)
      .join(', ');
  const values = flag.defaultValue === 'auto' ? [true, false] : [!flag.defaultValue];
  return values.map((value) => `\`${formatFlag(name, value)}\``).join(', ');
}

/** A row for each distinct meaning of an option, under the heading that `report` or else its first command gives it. */
async function listOptionRows() {
  const commands = await loadCommands();
  const uses = commands.flatMap((command) =>
    Object.entries(getCommandSchema(command))
      .filter(([, rule]) => !rule.isConfigOnly)
      .toReversed()
      .map(([name, rule]) => ({
        name,
        rule,
        command: command.name,
        heading: Object.keys(command.options).find((heading) => command.options[heading][name] === rule),
      })),
  );
  const getKey = ({ name, rule }) => `${name} ${rule.help.replace(/NAME\.\w+\.png/, '')}`;
  const rows = [...Map.groupBy(uses, getKey).values()].map((group) => {
    const { name, rule, heading } = group.find(({ command }) => command === 'report') ?? group[0];
    const names = group.map(({ command }) => command);
    const others = commands.map((command) => command.name).filter((command) => !names.includes(command));
    const exceptions = others.length > 0 ? ` but ${others.join(', ')}` : '';
    const help = rule.help.replace(/NAME\.\w+\.png/, 'NAME.CHART.png').replace(/[*<$\\]/g, '\\$&');
    const scope = others.length < names.length ? `all${exceptions}` : names.join(', ');
    return { heading, cells: [`\`${name}\``, formatFlagSyntax(name, rule), help, scope] };
  });
  return rows.sort((a, b) => a.cells[0].localeCompare(b.cells[0], 'en'));
}

function formatMetricRow(name) {
  const { heading, aliases = {}, scope, needsScores, lowerIsBetter, hasTargetValue } = getMetric(name);
  const scopes = { class: 'each class', overall: 'overall', both: 'each class and overall' };
  const direction = lowerIsBetter ? 'lower' : 'higher';
  return [
    `\`${name}\``,
    Object.keys(aliases)
      .map((alias) => `\`${alias}\``)
      .join(', '),
    heading.join(', '),
    scopes[scope],
    needsScores ? 'yes' : '',
    hasTargetValue ? 'near its target' : direction,
  ];
}

test('the option reference has every option and metric', async () => {
  const rowsByHeading = Map.groupBy(await listOptionRows(), ({ heading }) => heading);
  const sections = ['Input', 'Metrics', 'Figure', 'Output'].map((heading) => {
    const rows = rowsByHeading.get(heading).map(({ cells }) => cells);
    return `## ${heading}\n\n${formatTable(['Option', 'Flag', 'Meaning', 'Commands'], rows)}`;
  });
  expect(sections).toHaveLength(rowsByHeading.size);
  const metricHeader = ['Metric', 'Aliases', 'Headings', 'Scope', 'Needs scores', 'Better'];
  const page = [
    '# Options and metrics',
    'An option has one name in the library and in the [configuration file](cli.md#configuration-file), and a flag in kebab case.\nThe meaning beside a `--no-` flag is that of `false`. `npm run snapshots` writes this page from the option schemas and the\nmetric registry.',
    ...sections,
    '## Metric names',
    'These are the names for `metrics` and for gates. [Metrics](metrics.md) has the formulas. `top5Accuracy` takes any k.',
    formatTable(metricHeader, [...METRIC_NAMES, 'top5Accuracy'].map(formatMetricRow)),
  ];
  await expect(`${page.join('\n\n')}\n`).toMatchFileSnapshot(resolveProjectPath('docs/options.md'));
});
