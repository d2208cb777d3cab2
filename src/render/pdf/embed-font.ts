import { createHash } from 'node:crypto';
import type { Face } from '../../text/face.js';
import { subsetFont } from '../../text/subset.js';
import { encodeUtf16Hex, type PdfObjects } from './objects.js';

/** The characters that each used glyph stands for. */
export type UsedGlyphs = Map<number, string>;

/** A character map takes at most this many entries in a block. */
const MAX_BLOCK_ENTRIES = 100;

export function formatGlyphCode(id: number): string {
  return id.toString(16).padStart(4, '0');
}

/** In thousandths of an em. */
export function getGlyphWidth(face: Face, id: number): number {
  return Math.round((1000 * face.getDesignAdvance(id)) / face.unitsPerEm);
}

/** What makes the text searchable. */
function createToUnicodeMap(glyphs: UsedGlyphs): string {
  const entries = [...glyphs]
    .filter(([, text]) => text)
    .map(([id, text]) => `<${formatGlyphCode(id)}> <${encodeUtf16Hex(text)}>`);
  const blocks = Array.from({ length: Math.ceil(entries.length / MAX_BLOCK_ENTRIES) }, (_, i) =>
    entries.slice(i * MAX_BLOCK_ENTRIES, (i + 1) * MAX_BLOCK_ENTRIES),
  );
  return [
    '/CIDInit /ProcSet findresource begin 12 dict begin begincmap',
    '/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def',
    '/CMapName /Adobe-Identity-UCS def /CMapType 2 def',
    '1 begincodespacerange <0000> <ffff> endcodespacerange',
    ...blocks.map((block) => `${block.length} beginbfchar\n${block.join('\n')}\nendbfchar`),
    'endcmap CMapName currentdict /CMap defineresource pop end end',
  ].join('\n');
}

/** Embeds a subset as a CID font, TrueType or CFF, and returns its reference. */
export async function embedFont(objects: PdfObjects, face: Face, glyphs: UsedGlyphs): Promise<string> {
  const file = await subsetFont(face, glyphs.keys());
  const digest = createHash('sha256')
    .update([...glyphs.keys()].join())
    .digest();
  const tag = Array.from(digest.subarray(0, 6), (byte) => String.fromCharCode(65 + (byte % 26))).join('');
  const name = `/${tag}+${face.postScriptName.replace(/[^\w-]/g, '') || 'Font'}`;
  const isTrueType = face.hasTable('glyf');
  const program = isTrueType
    ? `/FontFile2 ${objects.addStream(`/Length1 ${file.length}`, file)}`
    : `/FontFile3 ${objects.addStream('/Subtype/OpenType', file)}`;
  const [ascent, descent] = [face.spacing.ascent, -face.spacing.descent].map((ems) => Math.round(1000 * ems));
  const descriptor = objects.add(
    `<</Type/FontDescriptor/FontName${name}/Flags 4/FontBBox[-1000 -1000 3000 2000]/ItalicAngle 0` +
      `/Ascent ${ascent}/Descent ${descent}/CapHeight ${ascent}/StemV 80${program}>>`,
  );
  const widths = [...glyphs.keys()].map((id) => `${id}[${getGlyphWidth(face, id)}]`).join(' ');
  const descendant = objects.add(
    `<</Type/Font/Subtype${isTrueType ? '/CIDFontType2/CIDToGIDMap/Identity' : '/CIDFontType0'}/BaseFont${name}` +
      `/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>/FontDescriptor ${descriptor}/W[${widths}]>>`,
  );
  return objects.add(
    `<</Type/Font/Subtype/Type0/BaseFont${name}/Encoding/Identity-H/DescendantFonts[${descendant}]` +
      `/ToUnicode ${objects.addStream('', createToUnicodeMap(glyphs))}>>`,
  );
}
