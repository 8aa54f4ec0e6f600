import { expect, test } from 'vitest';
import { castSeats, misspeltRoles } from '../../src/config/casting.ts';

const PARTS = [
  { role: 'actor', part: 'author' },
  { role: 'standard', part: 'reviewer' },
  { role: 'standard-2', part: 'reviewer' },
];
const cast = ({ flags = {}, tables = [], installed = ['claude', 'codex'] }) =>
  castSeats(PARTS, { flags, tables, installed }).map(({ agent, model }) =>
    model ? `${agent}:${model}` : agent,
  );

test('judges come from another vendor than the author where there is one', () => {
  expect(cast({})).toEqual(['claude', 'codex', 'codex']);
  expect(cast({ flags: { actor: 'codex' } })).toEqual(['codex', 'claude', 'claude']);
  expect(cast({ installed: ['codex'] })).toEqual(['codex', 'codex', 'codex']);
});

test('a flag beats a role’s table, which beats the default table', () => {
  const tables = [{ default: { agent: 'mine' } }, { standard: { agent: 'codex' } }];
  expect(cast({ tables })).toEqual(['mine', 'codex', 'codex']);
  expect(cast({ tables, flags: { default: 'claude', actor: 'other:a:b' } })).toEqual([
    'other:a:b',
    'claude',
    'claude',
  ]);
});

test('a model never passes to an agent that it was not written for', () => {
  const tables = [
    { default: { agent: 'claude', model: 'sonnet' }, standard: { agent: 'codex' }, actor: { model: 'opus' } },
  ];
  expect(cast({ tables })).toEqual(['claude:opus', 'codex', 'codex']);
  expect(cast({ tables, flags: { actor: 'codex', standard: 'claude' } })).toEqual([
    'codex',
    'claude:sonnet',
    'claude:sonnet',
  ]);
});

test('with no agent at all, the message says how to get one', () => {
  expect(() => cast({ installed: [] })).toThrow(/No agent was found to play actor\. Install/);
});

test('a table that nearly names a seat gets a warning, and another protocol’s role does not', () => {
  expect(misspeltRoles([{ standrad: {}, arbiter: {} }], PARTS)).toEqual([
    expect.stringContaining('Did you mean "standard"?'),
  ]);
});
