import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as duration from '../src/duration.js';

test('formatMinutes rounds down', () => {
  assert.equal(duration.formatMinutes(119), '1m');
});
