/** Node's decoders for legacy encodings differ from the WHATWG ones: its `euc-kr` corrupts 2,349 syllables. */
export async function loadLegacyDecoder(): Promise<typeof TextDecoder> {
  return (await import('@exodus/bytes/encoding.js')).TextDecoder;
}
