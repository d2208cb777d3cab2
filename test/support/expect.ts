import { ConfmatError } from 'confmat';
import { expect } from 'vitest';

/** Everything in `expected` is in `actual`, numbers to within `tolerance`. */
export function expectClose(actual, expected, path = '', tolerance = 1e-12) {
  if (typeof expected === 'object' && expected !== null) {
    if (Array.isArray(expected)) expect(actual?.length, `${path}.length`).toBe(expected.length);
    for (const [key, value] of Object.entries(expected)) expectClose(actual?.[key], value, `${path}.${key}`, tolerance);
    return;
  }
  const areNumbers = typeof actual === 'number' && typeof expected === 'number';
  if (!(areNumbers && Math.abs(actual - expected) <= tolerance)) expect(actual, path).toBe(expected);
}

export async function expectError(action, pattern, code = undefined) {
  const error = await (async () => action())().then(
    () => 'no error was thrown',
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(ConfmatError);
  expect(error.message).toMatch(pattern);
  if (code) expect(error.code).toBe(code);
}

/** `onWarning`, and the messages that it received. */
export function collectWarnings() {
  const warnings = [];
  return { warnings, onWarning: (message) => warnings.push(message) };
}

export const IGNORE_WARNINGS = { onWarning() {} };
