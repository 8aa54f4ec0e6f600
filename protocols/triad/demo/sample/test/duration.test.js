import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as duration from '../src/duration.js';

test('toSeconds knows hours', () => {
  assert.equal(duration.toSeconds(2, 'h'), 7200);
});
