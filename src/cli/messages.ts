import { styleText } from 'node:util';
import { ConfmatError, formatDiagnostic, type WarningHandler, type WarningOptions } from '../core/diagnostics.js';
import { escapeControlCharacters } from '../core/format-value.js';
import type { Activity, ProgressOptions } from '../core/steps.js';
import { getStandardStream, isTerminal } from './standard-streams.js';

export const EXIT_CODES = { checkFailed: 1, usage: 2 };

const CLEAR_LINE = '\r\x1b[K';
const PROGRESS_DELAY_MS = 400;
const PROGRESS_INTERVAL_MS = 100;
const PROGRESS_VERBS = { read: 'reading', compute: 'computing', render: 'rendering' };

let isProgressVisible = false;

/** `fontSize` as `--font-size`. */
export function formatFlag(optionName: string, value?: boolean): string {
  return `--${value === false ? 'no-' : ''}${optionName.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function clearProgress(): void {
  if (isProgressVisible) getStandardStream('stderr').write(CLEAR_LINE);
  isProgressVisible = false;
}

export function writeStderr(line: string): void {
  clearProgress();
  // GitHub's runner would obey the older command syntax anywhere in a line.
  getStandardStream('stderr').write(`${escapeControlCharacters(line).replaceAll('##[', '## [')}\n`);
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

/**
 * Prints each failed gate or check, and sets the exit code.
 * @param areDisplayed Whether the stream that they would go to already has them.
 */
export function reportFailures(failures: readonly { message: string }[], areDisplayed = false): void {
  for (const { message } of failures) {
    if (!areDisplayed) writeStderr(`failed: ${message}`);
    // The runner also reads workflow commands from standard error, which keeps standard output clean.
    if (process.env.GITHUB_ACTIONS === 'true') writeStderr(`::error title=confmat::${message.replaceAll('%', '%25')}`);
  }
  if (failures.length > 0) process.exitCode ||= EXIT_CODES.checkFailed;
}

/** How a table is written to standard output. `styleText` honours `NO_COLOR` and `FORCE_COLOR`. */
export function getTerminalStyle(): { terminalWidth: number | undefined; color: boolean } {
  const terminal = isTerminal('stdout') ? getStandardStream('stdout') : undefined;
  return {
    terminalWidth: Number.parseInt(process.env.COLUMNS ?? '', 10) || terminal?.columns || undefined,
    color: (terminal !== undefined || 'FORCE_COLOR' in process.env) && styleText('bold', '.') !== '.',
  };
}

let nextProgressTime = Date.now() + PROGRESS_DELAY_MS;

function showProgress(completed: number, total: number | undefined, { kind, name }: Activity): void {
  if (Date.now() < nextProgressTime) return;
  nextProgressTime = Date.now() + PROGRESS_INTERVAL_MS;
  const amounts = [
    kind === 'read' && `${Math.round(completed / 1e6)} MB`,
    total && `${Math.floor((100 * completed) / total)}%`,
  ];
  const shortName = escapeControlCharacters(name).slice(-40);
  getStandardStream('stderr').write(
    `${CLEAR_LINE}${PROGRESS_VERBS[kind]} ${shortName}: ${amounts.filter(Boolean).join(', ')}`,
  );
  isProgressVisible = true;
}

/** The handlers that a command passes to each api call. Progress is shown on a terminal only. */
export const TERMINAL_HANDLERS: WarningOptions & ProgressOptions = {
  onWarning: printWarning,
  onProgress: isTerminal('stderr') ? showProgress : undefined,
};
