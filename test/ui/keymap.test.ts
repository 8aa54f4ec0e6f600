import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { keyTable } from '../../ui/key-table.ts';
import { loadKeymap } from '../../ui/load-keymap.ts';

const remapped = (table) => loadKeymap().with(table, 'config.toml');

test('no key does two things in one place', () => {
  expect(() => remapped({})).not.toThrow();
});

test('the docs hold the key table that `npm run docs` writes', () => {
  expect(readFileSync('docs/keys.md', 'utf8')).toContain(keyTable());
});

test('a key that is given away no longer does what it did', () => {
  const keymap = remapped({ Pause: ['P', 'Ctrl-P', ' '], page_up: 'ctrl+u', step: 'p' });
  const actions = ['p', 'P', 'ctrl+p', 'space', 's', 'ctrl+u'].map(
    (key) => keymap.actionsFor(key, ['all'])[0],
  );
  expect(actions).toEqual(['step', 'pause', 'pause', 'pause', undefined, 'page-up']);
  expect(keymap.labels('pause')).toEqual(['P', 'Ctrl+P', 'Space']);
});

test('the narrower scope takes a key', () => {
  expect(loadKeymap().actionsFor('n', ['search', 'all'])[0]).toBe('next-match');
  expect(loadKeymap().actionsFor('n', ['all'])[0]).toBe('note');
});

test.each([
  [{ puase: 'x' }, 'config.toml: keys.puase: there is no such action. Did you mean "pause"?'],
  [{ pause: 's' }, '"s" would do both step and pause'],
  [{ pause: '3' }, '"3" would do both pause and pane'],
  [{ pause: 'super+x' }, '"super+x" is no key'],
  [{ pause: 'ctrl+m' }, '"ctrl+m" is no key'],
  [{ 'stop-typing': 'q' }, 'could then not be typed'],
])('%j is refused', (table, message) => {
  expect(() => remapped(table)).toThrow(message);
});
