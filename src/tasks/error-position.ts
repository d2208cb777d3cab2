import { ConfmatError, type SourceLocation } from '../core/diagnostics.js';
import { msg } from '../core/message.js';

/** A `ConfmatError` whose message starts with `position`, such as `annotations[3]`. Any other error is returned unchanged. */
export function addErrorPosition(error: unknown, position: string, location?: SourceLocation): unknown {
  if (!(error instanceof ConfmatError)) return error;
  return new ConfmatError(error.code, msg`${position}: ${error.text}`, {
    location: { ...location, ...error.location },
  });
}
