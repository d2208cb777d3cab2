import { formatMessage, type Message, type MessageText, type OptionFormatter, toMessage } from './message.js';

/** Stable across releases; the wording of messages is not. */
export type ErrorCode =
  | 'INVALID_OPTION'
  | 'INVALID_INPUT'
  | 'LIMIT_EXCEEDED'
  | 'FILE_ERROR'
  | 'INVALID_FONT'
  | 'MISSING_GLYPH'
  | 'DOES_NOT_FIT'
  | 'UNSUPPORTED_PLATFORM';

/** Where in the input a diagnostic applies. Lines and rows count from 1. */
export interface SourceLocation {
  file?: string;
  /** In a text file. */
  line?: number;
  /** In a format that has no lines. */
  row?: number;
  column?: string;
}

function formatLocation({ file, line, row }: SourceLocation): string {
  const parts = [file, line && `line ${line}`, row && `row ${row}`].filter(Boolean);
  return parts.length > 0 ? `${parts.join(', ')}: ` : '';
}

export function formatDiagnostic(text: MessageText, location: SourceLocation, formatOption?: OptionFormatter): string {
  return formatLocation(location) + formatMessage(text, formatOption);
}

/**
 * Invalid input or options. `message` is one line that names the cause and the remedy, and `code` is stable.
 * @example
 * if (error instanceof ConfmatError) console.error(error.code, error.option, error.location, error.message);
 */
export class ConfmatError extends Error {
  override readonly name = 'ConfmatError';
  readonly code: ErrorCode;
  /** The first option that the message names. */
  readonly option: string | undefined;
  readonly location: SourceLocation;
  /** The values that the message shows. */
  readonly values: readonly unknown[];
  /** @internal The message without its location, for the CLI to format. */
  declare readonly text: Message;

  constructor(code: ErrorCode, text: MessageText, details: { cause?: unknown; location?: SourceLocation } = {}) {
    const { cause, location = {} } = details;
    super(formatDiagnostic(text, location), cause === undefined ? undefined : { cause });
    Object.defineProperty(this, 'text', { value: toMessage(text) });
    this.code = code;
    this.option = this.text.parts.find((part) => typeof part !== 'string')?.option;
    this.location = location;
    this.values = this.text.values;
  }
}

export function createInputError(text: MessageText, location?: SourceLocation): ConfmatError {
  return new ConfmatError('INVALID_INPUT', text, { location });
}

export function createOptionError(text: MessageText): ConfmatError {
  return new ConfmatError('INVALID_OPTION', text);
}

export function createLimitError(text: MessageText, location?: SourceLocation): ConfmatError {
  return new ConfmatError('LIMIT_EXCEEDED', text, { location });
}

/** A `ConfmatError` with the location fields that it lacks. Any other error is returned unchanged. */
export function addErrorLocation(error: unknown, location: SourceLocation): unknown {
  if (!(error instanceof ConfmatError)) return error;
  return new ConfmatError(error.code, error.text, { cause: error.cause, location: { ...location, ...error.location } });
}

export function withErrorContext<Result>(location: SourceLocation, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw addErrorLocation(error, location);
  }
}

export interface WarningHandler {
  (message: string): void;
  /** @internal How the messages that this handler receives name options. The CLI sets it to print flags. */
  formatOption?: OptionFormatter;
}

export interface WarningOptions {
  /** Receives each warning, one line that gives the remedy. Default: `process.emitWarning`. */
  onWarning?: WarningHandler | undefined;
}

export function emitWarning({ onWarning }: WarningOptions, text: MessageText, location: SourceLocation = {}): void {
  const message = formatDiagnostic(text, location, onWarning?.formatOption);
  if (onWarning) onWarning(message);
  else process.emitWarning(message, 'ConfmatWarning');
}
