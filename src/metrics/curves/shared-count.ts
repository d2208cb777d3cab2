import type { Steps } from '../../core/steps.js';
import type { BinaryProblem } from './binary-problem.js';
import { type BinWeights, RankBins } from './rank-bins.js';

/** The pooled count of unweighted problems whose scores are in shared memory. It can be sent to a worker. */
export interface CountJob {
  problems: readonly BinaryProblem[];
  /** The index of the next problem that no thread has claimed. */
  nextProblem: Int32Array;
}

/** Another thread that runs `countClaimedProblems`. */
export interface CountWorker {
  /** Resolves to undefined if the thread fails or is terminated. */
  result: Promise<BinWeights | undefined>;
  terminate(): void;
}

export interface ThreadOptions {
  /** Only a caller that runs the steps asynchronously may set it. Returns undefined if no thread is available. */
  startCountWorker?: ((job: CountJob) => CountWorker | undefined) | undefined;
}

/** Counts problems until none is left, and appends the index of each to `claimedIndices`. */
export function countClaimedProblems(job: CountJob, claimedIndices: number[] = []): Steps<BinWeights> {
  const { problems, nextProblem } = job;
  function* claimIndices(): Generator<number> {
    for (let index = Atomics.add(nextProblem, 0, 1); index < problems.length; index = Atomics.add(nextProblem, 0, 1)) {
      claimedIndices.push(index);
      yield index;
    }
  }
  return new RankBins(problems).sumWeights(problems, claimIndices());
}

function* countAllProblems(problems: readonly BinaryProblem[]): Steps<BinWeights> {
  return yield* new RankBins(problems).sumWeights(problems);
}

/** The counts are integers, so their sums do not depend on which thread claimed a problem. */
function* finishSharedCount(job: CountJob, worker: CountWorker): Steps<BinWeights> {
  const claimedIndices: number[] = [];
  const weights = yield* countClaimedProblems(job, claimedIndices);
  const total = job.problems.length;
  if (claimedIndices.length === total) {
    worker.terminate();
    return weights;
  }
  const results: (BinWeights | undefined)[] = [];
  const pending = worker.result.then((result) => results.push(result));
  while (results.length === 0) yield { completed: total, total, name: '', pending };
  const [workerWeights] = results;
  if (!workerWeights) return yield* countAllProblems(job.problems);
  return {
    positive: weights.positive.map((weight, bin) => weight + workerWeights.positive[bin]),
    negative: weights.negative.map((weight, bin) => weight + workerWeights.negative[bin]),
  };
}

/** The weights in the bins of `problems` pooled. A worker may start counting at once; the steps count what is left. */
export function startPooledCount(problems: readonly BinaryProblem[], options: ThreadOptions = {}): Steps<BinWeights> {
  const { startCountWorker } = options;
  const isShareable =
    startCountWorker &&
    problems.length > 1 &&
    problems.every(({ scores, weights }) => !weights && scores.buffer instanceof SharedArrayBuffer);
  if (!isShareable) return countAllProblems(problems);
  const job = { problems, nextProblem: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)) };
  const worker = startCountWorker(job);
  return worker ? finishSharedCount(job, worker) : countAllProblems(problems);
}
