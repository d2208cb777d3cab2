/** What a long call is doing. `name` is that of the input or the group. */
export interface Activity {
  kind: 'read' | 'compute' | 'render';
  name: string;
}

/** For a read, `completed` and `total` are bytes. `total` is unknown for a stream. */
export type ProgressHandler = (completed: number, total: number | undefined, activity: Activity) => void;

export interface ProgressOptions {
  /** Receives the progress of long work. */
  onProgress?: ProgressHandler | undefined;
  /** Aborts the call, which then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
}

export interface StepProgress {
  completed: number;
  total: number;
  name: string;
  /** Work on another thread that the next step needs. */
  pending?: Promise<unknown> | undefined;
}

/** A long computation that yields every few milliseconds, so that one implementation serves sync and async callers. */
export type Steps<Result> = Generator<StepProgress, Result, void>;

const EVENT_LOOP_INTERVAL_MS = 20;

/** A step that only lets the event loop run. */
export const PAUSE: StepProgress = { completed: 0, total: 1, name: '' };
const ROWS_PER_STEP = 1 << 15;

/** Visits consecutive ranges of `rowCount` rows, with a pause before each. */
export function* visitRanges(rowCount: number, visit: (start: number, end: number) => void): Steps<void> {
  for (let start = 0; start < rowCount; start += ROWS_PER_STEP) {
    yield PAUSE;
    visit(start, Math.min(rowCount, start + ROWS_PER_STEP));
  }
}

export function runSteps<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** Reports progress, and returns to the event loop often enough for `signal` to be delivered. */
export async function runStepsAsync<Result>(
  steps: Steps<Result>,
  { onProgress, signal }: ProgressOptions,
): Promise<Result> {
  let deadline = Date.now() + EVENT_LOOP_INTERVAL_MS;
  for (;;) {
    signal?.throwIfAborted();
    const step = steps.next();
    if (step.done) return step.value;
    if (step.value.pending) await step.value.pending;
    if (Date.now() < deadline) continue;
    const { completed, total, name } = step.value;
    onProgress?.(completed, total, { kind: 'compute', name });
    // A timeout idles for at least a millisecond, but browsers have no `setImmediate`.
    await new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
    deadline = Date.now() + EVENT_LOOP_INTERVAL_MS;
  }
}
