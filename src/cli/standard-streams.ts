import { fstatSync, writeSync } from 'node:fs';

// Creating process.stdout or process.stderr loads node:net or node:tty, so it is avoided where a descriptor suffices.

const DESCRIPTORS = { stdout: 1, stderr: 2 };

type StreamName = keyof typeof DESCRIPTORS;

function ignoreError(): void {}

/** The stream does not throw its errors: each write reports its own. */
export function getStandardStream(name: StreamName): NodeJS.WriteStream {
  return process[name].off('error', ignoreError).on('error', ignoreError);
}

export function isTerminal(name: StreamName): boolean {
  const stats = fstatSync(DESCRIPTORS[name]);
  return !stats.isFile() && !stats.isFIFO() && !stats.isSocket() && getStandardStream(name).isTTY === true;
}

function writeToStream(bytes: Buffer): Promise<void> {
  return new Promise((resolve, reject) => {
    getStandardStream('stdout').write(bytes, (error) => (error ? reject(error) : resolve()));
  });
}

/** Node's stream would treat a short write to a file as complete. */
async function writeToDescriptor(bytes: Buffer): Promise<void> {
  let offset = 0;
  try {
    while (offset < bytes.length) offset += writeSync(DESCRIPTORS.stdout, bytes, offset);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
    // The descriptor is a full non-blocking pipe. The stream waits until it is writable.
    await writeToStream(bytes.subarray(offset));
  }
}

export async function writeStandardOutput(data: Buffer | string): Promise<void> {
  const bytes = typeof data === 'string' ? Buffer.from(data) : data;
  try {
    // A Windows console needs the stream to decode UTF-8.
    await (isTerminal('stdout') ? writeToStream(bytes) : writeToDescriptor(bytes));
  } catch (error) {
    // A reader that closes the pipe early, such as `head`, is not an error.
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  }
}
