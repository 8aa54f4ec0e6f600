import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bindings } from '../../ui/keymap.ts';

test('no key is bound twice', () => {
  const keys = bindings.flatMap((binding) => binding.keys);
  expect(keys).toEqual([...new Set(keys)]);
});

test('the docs hold the key map as it is', () => {
  const table = bindings.map(({ shown, help }) => `| \`${shown}\` | ${help} |\n`).join('');
  expect(readFileSync('docs/cockpit.md', 'utf8')).toContain(`|---|---|\n${table}\n`);
});
