import { crc32 } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodePng } from '../../src/dataset/masks/decode-png';
import { countPixelPairs } from '../../src/tasks/segmentation/count-pixels';
import { readFixture } from '../support/files';

const FILES = readFixture('mask-files').map((entry) => ({ ...entry, bytes: Buffer.from(entry.file, 'base64') }));

test('PNG files of every colour type, depth, filter and interlacing match Pillow', () => {
  for (const { name, bytes, width, height, crc32: checksum } of FILES) {
    const mask = decodePng(bytes);
    expect([mask.width, mask.height, crc32(mask.values.join())], name).toEqual([width, height, checksum]);
  }
});

test('a PNG file with a changed or missing byte is refused', () => {
  const { bytes } = FILES[10];
  const trailerBytes = 12;
  for (let index = 8; index < bytes.length - trailerBytes; index++) {
    expect(() => decodePng(bytes.subarray(0, index))).toThrow(/truncated or corrupt/);
    expect(() => decodePng(Buffer.from(bytes.with(index, bytes[index] ^ 1)))).toThrow(/truncated or corrupt/);
  }
});

test('a PNG header past the pixel limit is refused before the data is inflated', () => {
  const bytes = Buffer.from(FILES[10].bytes);
  bytes.writeUInt32BE(50_000, 16);
  bytes.writeUInt32BE(50_000, 20);
  bytes.writeUInt32BE(crc32(bytes.subarray(12, 29)), 29);
  expect(() => decodePng(bytes)).toThrow(/50000 × 50000 pixels, more than the limit of 100,000,000/);
});

test('pixel pairs match a naive count, at any alignment and in any integer type', () => {
  const value = fc.constantFrom(0, 1, 128, 255);
  const runs = fc.array(fc.tuple(value, value, fc.integer({ min: 1, max: 12 })));
  const arrayType = fc.constantFrom(Uint8Array, Int32Array);
  fc.assert(
    fc.property(runs, fc.nat(3), arrayType, (allRuns, offset, ArrayType) => {
      const pairs = allRuns.flatMap(([actual, predicted, length]) => new Array(length).fill([actual, predicted]));
      const expected = {};
      for (const pair of pairs.slice(offset)) expected[pair] = (expected[pair] ?? 0) + 1;
      const counts = {};
      const truth = Uint8Array.from(pairs, ([actual]) => actual).subarray(offset);
      countPixelPairs(
        truth,
        ArrayType.from(pairs.slice(offset), ([, predicted]) => predicted),
        (actual, predicted, count) => {
          counts[`${actual},${predicted}`] = count;
        },
      );
      expect(counts).toEqual(expected);
    }),
  );
});
