import type { StepProgress, Steps } from '../../core/steps.js';

/** Reports the progress of `steps` as that of one of several named parts. It never decreases. */
export function* runAsPart<Result>(steps: Steps<Result>, part: StepProgress): Steps<Result> {
  let fraction = 0;
  yield part;
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    // The phases within a part are of unknown length, so none may complete it.
    fraction = Math.max(fraction, (0.9 * step.value.completed) / step.value.total);
    yield { ...part, completed: part.completed + fraction, pending: step.value.pending };
  }
}
