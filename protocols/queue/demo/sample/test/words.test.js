import assert from 'node:assert/strict';
import { test } from 'node:test';
import { words } from '../src/index.js';

test('words splits at spaces', () => {
  assert.deepEqual(words(' a  b '), ['a', 'b']);
});
