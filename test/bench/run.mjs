// usage: npm run bench -- [PART OF A NAME] [--file predictions.csv] [--baseline BUILT_CHECKOUT] [--rounds 5] [--no-peers]
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { listFeatureWorkloads } from './features.mjs';
import { getMedian, loadBuild, NotInstalled } from './measure.mjs';
import { listTaskWorkloads } from './tasks.mjs';
import { listWorkloads } from './workloads.mjs';

const MAX_DURATION_MS = 90_000;
const { values, positionals } = parseArgs({
  options: {
    file: { type: 'string' },
    baseline: { type: 'string' },
    rounds: { type: 'string', default: '5' },
    peers: { type: 'boolean', default: true },
  },
  allowPositionals: true,
  allowNegative: true,
});

function formatResult({ ms, bytes, megabytes }) {
  const details = [bytes && `${(bytes / 1000).toFixed(1)} kB`, megabytes && `peak ${megabytes} MB`].filter(Boolean);
  return `${ms.toFixed(ms < 100 ? 2 : 0).padStart(8)} ms  ${details.join(', ').padEnd(12)}`;
}

/** A machine's speed drifts, so the sides alternate. Each round is our result, and then each peer's or its absence. */
async function runRounds({ ours, peers }) {
  const rounds = [];
  for (const end = Date.now() + MAX_DURATION_MS; rounds.length < Number(values.rounds) && Date.now() < end;) {
    const round = [await ours()];
    for (const [, , measure] of peers) {
      try {
        round.push(await measure());
      } catch (error) {
        if (!(error instanceof NotInstalled)) throw error;
        round.push({ skipped: error.message });
      }
    }
    rounds.push(round);
  }
  return rounds;
}

const getMedianResult = (rounds, side) => ({
  ...rounds[0][side],
  ms: getMedian(rounds.map((round) => round[side].ms)),
});

function formatRatio(rounds, side, [name, target]) {
  const theirs = getMedianResult(rounds, side);
  if (theirs.skipped) return `  ${name.padEnd(26)}skipped: ${theirs.skipped}`;
  const ratios = rounds.map((round) => round[side].ms / round[0].ms);
  const ratio = getMedian(ratios);
  const formatNumber = (value) => value.toFixed(ratio < 3 ? 2 : 1);
  const spread = `(${formatNumber(Math.min(...ratios))} to ${formatNumber(Math.max(...ratios))})`;
  const verdict = target ? `  target ${target}: ${ratio >= target ? 'met' : 'MISSED'}` : '';
  const size = theirs.bytes ? `  our file ${(rounds[0][0].bytes / theirs.bytes).toFixed(2)} times its size` : '';
  return `  ${name.padEnd(26)}${formatResult(theirs)} ${formatNumber(ratio).padStart(6)} times ours ${spread}${verdict}${size}`;
}

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}`);
const directory = mkdtempSync(join(tmpdir(), 'confmat-bench-'));

function listAllWorkloads(checkout) {
  const build = loadBuild(checkout);
  return {
    ...listWorkloads(directory, build, values.file),
    ...listFeatureWorkloads(directory, build),
    ...listTaskWorkloads(directory, build),
  };
}

/** The baseline is one more peer, which is skipped where it lacks the feature. */
function createBaselinePeer(name) {
  const measure = async () => {
    try {
      return await listAllWorkloads(values.baseline)[name]().ours();
    } catch {
      throw new NotInstalled('the baseline cannot run this workload');
    }
  };
  return ['baseline', undefined, measure];
}

try {
  for (const [name, prepare] of Object.entries(listAllWorkloads(join(import.meta.dirname, '../..')))) {
    if (positionals.length > 0 && !positionals.some((part) => name.includes(part))) continue;
    let workload = null;
    try {
      workload = prepare();
    } catch (error) {
      if (!(error instanceof NotInstalled)) throw error;
      console.log(`${name}\n  skipped: ${error.message}`);
      continue;
    }
    workload.peers = [...(values.baseline ? [createBaselinePeer(name)] : []), ...(values.peers ? workload.peers : [])];
    const rounds = await runRounds(workload);
    console.log(`${name}\n  ${'confmat'.padEnd(26)}${formatResult(getMedianResult(rounds, 0))}`);
    for (const [i, peer] of workload.peers.entries()) console.log(formatRatio(rounds, i + 1, peer));
  }
} finally {
  rmSync(directory, { recursive: true });
}
