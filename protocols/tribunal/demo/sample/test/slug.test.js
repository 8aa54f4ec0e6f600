import assert from 'node:assert/strict';
import { test } from 'node:test';
import { slugify } from '../src/slug.js';

test('joins words with hyphens', () => {
  assert.equal(slugify('Hello World'), 'hello-world');
});

test('keeps the dot in a version', () => {
  assert.equal(slugify('Release 1.2'), 'release-1.2');
});
