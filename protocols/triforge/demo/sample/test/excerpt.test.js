import assert from 'node:assert/strict';
import { test } from 'node:test';
import { excerpt } from '../src/excerpt.js';

test('a long text is cut', () => {
  assert.equal(excerpt('A long text', 7), 'A long…');
});
