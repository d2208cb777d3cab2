import { ConfmatError, formatDiagnostic, type WarningHandler } from '../core/diagnostics.js';
import { escapeControlCharacters } from '../core/format-value.js';

export const EXIT_CODES = { checkFailed: 1, usage: 2 };

const CLEAR_LINE = '\r\x1b[K';
const PROGRESS_DELAY_MS = 400;
const PROGRESS_INTERVAL_MS = 100;

let isProgressVisible = false;

/** `fontSize` as `--font-size`. */
export function formatFlag(optionName: string, value?: boolean): string {
  return `--${value === false ? 'no-' : ''}${optionName.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function clearProgress(): void {
  if (isProgressVisible) process.stderr.write(CLEAR_LINE);
  isProgressVisible = false;
}

export function writeStderr(line: string): void {
  clearProgress();
  // GitHub's runner would obey the older command syntax anywhere in a line.
  process.stderr.write(`${escapeControlCharacters(line).replaceAll('##[', '## [')}\n`);
}

/** An `onWarning` whose messages name options by their flags. */
export function createWarningHandler(handle: (message: string) => void): WarningHandler {
  return Object.assign((message: string) => handle(message), { formatOption: formatFlag });
}

export const printWarning: WarningHandler = createWarningHandler((message) => writeStderr(`warning: ${message}`));

/** @param file The input that the error concerns, where there are several. */
export function reportError(error: unknown, file?: string): void {
  const message =
    error instanceof ConfmatError
      ? formatDiagnostic(error.text, error.code === 'FILE_ERROR' ? {} : { file, ...error.location }, formatFlag)
      : `unexpected ${error}; please report it`;
  writeStderr(`error: ${message}`);
  process.exitCode = EXIT_CODES.usage;
}

/** Prints each failed gate or check, and sets the exit code. */
export function reportFailures(failures: readonly { message: string }[]): void {
  for (const { message } of failures) {
    writeStderr(`failed: ${message}`);
    // The runner also reads workflow commands from standard error, which keeps standard output clean.
    if (process.env.GITHUB_ACTIONS === 'true') writeStderr(`::error title=confmat::${message.replaceAll('%', '%25')}`);
  }
  if (failures.length > 0) process.exitCode ||= EXIT_CODES.checkFailed;
}

/** Shows the progress of a long read, on a terminal only. */
export function createProgressHandler(name: string): ((bytes: number, total: number | undefined) => void) | undefined {
  if (!process.stderr.isTTY) return undefined;
  let nextUpdateTime = Date.now() + PROGRESS_DELAY_MS;
  return (bytes, total) => {
    if (Date.now() < nextUpdateTime) return;
    nextUpdateTime = Date.now() + PROGRESS_INTERVAL_MS;
    const percentage = total ? ` (${Math.floor((100 * bytes) / total)}%)` : '';
    const shortName = escapeControlCharacters(name).slice(-40);
    process.stderr.write(`${CLEAR_LINE}reading ${shortName}: ${Math.round(bytes / 1e6)} MB${percentage}`);
    isProgressVisible = true;
  };
}
