import { readFileSync } from 'node:fs';
import { createFontError, type Face } from './face.js';

/** HarfBuzz's subsetter has no JavaScript wrapper; these are its C functions, on pointers into its memory. */
type Subsetter = Record<string, (...args: number[]) => number> & { memory: { buffer: ArrayBuffer } };

declare const WebAssembly: { instantiate(bytes: Buffer): Promise<{ instance: { exports: Subsetter } }> };

const READ_ONLY = 1;
const DROP_TABLE_TAG = 3;
const FLAGS = { noHinting: 0x1, retainGlyphIds: 0x2, identityCharset: 0x8000 };
/** Glyphs are already chosen and placed, so layout tables go; so do variations and colour. */
const DROPPED_TABLES =
  'GSUB GPOS GDEF BASE MATH STAT vhea vmtx VORG fvar gvar avar cvar HVAR MVAR VVAR COLR CPAL'.split(' ');

let loading: Promise<Subsetter> | undefined;
/** The subsetter's heap is fixed at 65 MiB, and also holds the subset and working memory. */
const MAX_RESIDENT_BYTES = 32e6;

interface ResidentFont {
  facePointer: number;
  dataPointer: number;
  byteCount: number;
}

/** Copies in the subsetter's heap by `Face.serial`. */
const residentFonts = new Map<number, ResidentFont>();

async function loadSubsetter(): Promise<Subsetter> {
  const { instance } = await WebAssembly.instantiate(
    readFileSync(require.resolve('harfbuzzjs/dist/harfbuzz-subset.wasm')),
  );
  instance.exports._initialize();
  return instance.exports;
}

/** Releases all fonts, not only the oldest, so that the heap cannot fragment. */
function releaseFonts(hb: Subsetter): void {
  for (const { facePointer, dataPointer } of residentFonts.values()) {
    hb.hb_face_destroy(facePointer);
    hb.free(dataPointer);
  }
  residentFonts.clear();
}

function copyFont(hb: Subsetter, { bytes, path, serial }: Face): ResidentFont {
  const residentBytes = residentFonts.values().reduce((total, { byteCount }) => total + byteCount, 0);
  if (residentBytes + bytes.length > MAX_RESIDENT_BYTES) releaseFonts(hb);
  const dataPointer = hb.malloc(bytes.length);
  if (dataPointer === 0) throw createFontError(path, 'the font is too large to embed in a PDF');
  new Uint8Array(hb.memory.buffer).set(bytes, dataPointer);
  const blob = hb.hb_blob_create(dataPointer, bytes.length, READ_ONLY, 0, 0);
  const font = { facePointer: hb.hb_face_create(blob, 0), dataPointer, byteCount: bytes.length };
  hb.hb_blob_destroy(blob);
  residentFonts.set(serial, font);
  return font;
}

/** A font file that holds only these glyphs, under the ids they had. */
export async function subsetFont(face: Face, glyphs: Iterable<number>): Promise<Buffer> {
  loading ??= loadSubsetter();
  const hb = await loading;
  const source = (residentFonts.get(face.serial) ?? copyFont(hb, face)).facePointer;
  const input = hb.hb_subset_input_create_or_fail();
  hb.hb_subset_input_set_flags(input, FLAGS.noHinting | FLAGS.retainGlyphIds | FLAGS.identityCharset);
  for (const tag of DROPPED_TABLES)
    hb.hb_set_add(hb.hb_subset_input_set(input, DROP_TABLE_TAG), Buffer.from(tag).readUInt32BE());
  for (const glyph of glyphs) hb.hb_set_add(hb.hb_subset_input_glyph_set(input), glyph);
  const result = hb.hb_subset_or_fail(source, input);
  hb.hb_subset_input_destroy(input);
  if (result === 0) throw createFontError(face.path, 'the font cannot be embedded in a PDF');

  const blob = hb.hb_face_reference_blob(result);
  const start = hb.hb_blob_get_data(blob, 0);
  const file = Buffer.from(hb.memory.buffer.slice(start, start + hb.hb_blob_get_length(blob)));
  hb.hb_blob_destroy(blob);
  hb.hb_face_destroy(result);
  return file;
}
