// Prints the coverage table of docs/metrics.md and the gate rates, and fails if one misses its target.
// Usage: npm run simulate [-- TRIAL_COUNT [FILTER]]
import { COVERAGE_SETTINGS, measureCoverage, measureGateRates } from './settings.mjs';

const MIN_COVERAGE = 0.9;
const MAX_FALSE_ALARMS = 0.07;
const MIN_DETECTIONS = 0.9;

const trialCount = Number(process.argv[2] ?? 1000);
const filter = process.argv[3] ?? '';
const formatRate = (rate) => `${(100 * rate).toFixed(1)}%`;

function printRow(name, cells, meetsTarget) {
  console.log(`| ${name} | ${cells.join(', ')} |${meetsTarget ? '' : ' FAILED'}`);
  if (!meetsTarget) process.exitCode = 1;
}

for (const setting of COVERAGE_SETTINGS.filter(({ name }) => name.includes(filter))) {
  const rates = Object.entries(await measureCoverage(setting, trialCount));
  const cells = rates.map(([metric, rate]) => `\`${metric}\` ${formatRate(rate)}`);
  printRow(
    setting.name,
    cells,
    rates.every(([, rate]) => rate >= MIN_COVERAGE),
  );
}
for (const name of ['paired gate', 'independent gate'].filter((text) => text.includes(filter))) {
  const { falseAlarms, detections } = measureGateRates(name.startsWith('independent'), trialCount);
  const cells = [`false alarms ${formatRate(falseAlarms)}`, `detections ${formatRate(detections)}`];
  printRow(name, cells, falseAlarms <= MAX_FALSE_ALARMS && detections >= MIN_DETECTIONS);
}
