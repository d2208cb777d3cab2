import { queryObjects } from 'node:v8';
import { expect, test } from 'vitest';
import { detachString } from '../../src/core/detach-string.js';

function measureHeap() {
  // It collects all garbage first.
  queryObjects(class {});
  return process.memoryUsage().heapUsed;
}

test('the copy of a slice lets go of the text that it came from', () => {
  const before = measureHeap();
  const copies = Array.from({ length: 1000 }, (_, i) => detachString(String(i).padEnd(50_000, 'x').slice(0, 20)));
  // The whole texts are 50 MB.
  expect(measureHeap() - before).toBeLessThan(5e6);
  expect(copies[12]).toBe('12xxxxxxxxxxxxxxxxxx');
});
