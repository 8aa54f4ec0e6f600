import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as lists from '../src/lists.js';

test('take gives the first items', () => {
  assert.deepEqual(lists.take([1, 2, 3], 2), [1, 2]);
});
