import { parentPort, workerData } from 'node:worker_threads';
import { runSteps } from '../core/steps.js';
import { countClaimedProblems } from '../metrics/curves/shared-count.js';

parentPort?.postMessage(runSteps(countClaimedProblems(workerData)));
