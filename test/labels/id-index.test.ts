import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { normalizeCell } from '../../src/core/cell';
import { detachIds, normalizeId } from '../../src/dataset/scan/normalize-id';
import { findRepeatedId, IdIndex } from '../../src/labels/id-index';
import { getLabelKey } from '../../src/labels/raw-label';

const SETTINGS = { seed: 1, numRuns: 200 };

test('IdIndex numbers strings as a Map does', () => {
  const texts = fc.array(fc.oneof(fc.string({ maxLength: 2 }), fc.string({ unit: 'binary' })), { size: 'medium' });
  const property = fc.property(texts, texts, (added, probes) => {
    const index = new IdIndex();
    const expected = new Map<string, number>();
    expect([...index.addIds(added)]).toEqual(added.map((id) => expected.getOrInsert(id, expected.size)));
    expect(findRepeatedId(added)).toBe(added.find((id, row) => added.indexOf(id) < row));
    const batch = [...probes, ...added];
    expect([...index.findIndices(batch)]).toEqual(batch.map((id) => expected.get(id) ?? -1));
    for (const [id, position] of expected) expect(index.getId(position)).toBe(id);
  });
  fc.assert(property, SETTINGS);
});

test('IdIndex keeps its indices as it grows', () => {
  const ids = Array.from({ length: 20_000 }, (_, i) => `sample-${i}`);
  const index = new IdIndex();
  index.addIds(ids);
  expect([...index.findIndices([...ids, 'sample-é'])]).toEqual([...ids.keys(), -1]);
});

test('the fast path of normalizeId gives the key of the normalized cell', () => {
  const tokens = fc.constantFrom(...'019.,+-eE x"', 'TRUE', 'false', 'e+05');
  const property = fc.property(fc.string({ unit: tokens, maxLength: 5 }), (text) => {
    expect(normalizeId(text)).toBe(getLabelKey(normalizeCell(text)));
  });
  fc.assert(property, { ...SETTINGS, numRuns: 5000 });
});

test('detachIds preserves the ids', () => {
  const ids = ['', 'a', 'an id that is long enough to be a slice', '猫'];
  expect(detachIds(ids)).toEqual(ids);
});
