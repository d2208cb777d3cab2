/** A flat copy for long-term storage. A V8 slice retains its parent string, and a concatenation all its operands. */
export function detachString(text: string): string {
  // structuredClone returns a bare string uncopied.
  return structuredClone([text])[0];
}
