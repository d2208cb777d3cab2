import { setImmediate } from 'node:timers/promises';
import { unzip } from 'fflate';
import { decode, Parser } from 'saxen';
import type { ProgressOptions } from '../../core/steps.js';

export interface Archive extends ProgressOptions {
  name: string;
  bytes: Uint8Array;
}

export type Attributes = Record<string, string | undefined>;

/** Element names have no namespace prefix. Attribute values are not decoded. */
export interface XmlVisitor {
  open(name: string, getAttributes: () => Attributes): void;
  close?(name: string): void;
  text?(text: string): void;
}

const CHUNK_BYTES = 1 << 17;

/** fflate inflates a large entry on another thread. */
function inflatePart({ bytes, signal }: Archive, path: string): Promise<Uint8Array | undefined> {
  const { promise, resolve, reject } = Promise.withResolvers<Uint8Array | undefined>();
  signal?.throwIfAborted();
  const terminate = unzip(bytes, { filter: ({ name }) => name.toLowerCase() === path.toLowerCase() }, (error, parts) =>
    error ? reject(error) : resolve(Object.values(parts)[0]),
  );
  const abort = (): void => {
    reject(signal?.reason);
    terminate();
  };
  signal?.addEventListener('abort', abort);
  return promise.finally(() => signal?.removeEventListener('abort', abort));
}

function getLocalName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

/** Parses one XML part of an archive, and returns to the event loop between chunks. An absent part has no elements. */
export async function parsePart(archive: Archive, path: string, visitor: XmlVisitor): Promise<void> {
  const bytes = await inflatePart(archive, path);
  if (!bytes) return;
  const parser = new Parser()
    .on('openTag', (name, getAttributes) => visitor.open(getLocalName(name), getAttributes))
    .on('closeTag', (name) => visitor.close?.(getLocalName(name)))
    .on('text', (text) => visitor.text?.(decode(text)))
    .on('cdata', (text) => visitor.text?.(text));
  const decoder = new TextDecoder();
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    const end = Math.min(bytes.length, start + CHUNK_BYTES);
    parser.write(decoder.decode(bytes.subarray(start, end), { stream: true }));
    if (bytes.length > CHUNK_BYTES) archive.onProgress?.(end, bytes.length, { kind: 'read', name: archive.name });
    await setImmediate();
    archive.signal?.throwIfAborted();
  }
  parser.end();
}

/** The attributes of each element of a small part, by element name and by `parent/name`. */
export async function readElements(archive: Archive, path: string): Promise<Map<string, Attributes[]>> {
  const elements = new Map<string, Attributes[]>();
  const ancestors: string[] = [];
  await parsePart(archive, path, {
    open(name, getAttributes) {
      const entries = Object.entries(getAttributes()).map(([key, value = '']) => [getLocalName(key), decode(value)]);
      for (const key of [name, `${ancestors.at(-1)}/${name}`]) {
        elements.getOrInsert(key, []).push(Object.fromEntries(entries));
      }
      ancestors.push(name);
    },
    close: () => ancestors.pop(),
  });
  return elements;
}
