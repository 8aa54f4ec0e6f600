import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { begin, fixture, resumingUnknown, scratchFolder } from './rig.ts';

vi.mock('../../runners/agents/acp/client-path.ts', () => import('./fixtures/built-acp-client.ts'));

const agent = { name: 'mine', command: [process.execPath, fixture('acp-agent.mjs')], acp: true };
const outcomeOf = (orders, request = {}) =>
  begin({ agent, brief: JSON.stringify(orders), ...request }).turn.outcome;
const at = (kind, path) => ({ kind, locations: [{ path }] });

test.each([
  ['read', false, ['read inside']],
  ['write', false, ['read inside', 'edit inside', 'run']],
  [
    'write',
    true,
    ['read inside', 'read outside', 'edit inside', 'edit through a link', 'edit somewhere', 'run', 'fetch'],
  ],
])(
  'with %s access (full: %s), an agent that asks may %j, and each only once',
  async (access, fullAccess, allowed) => {
    const cwd = scratchFolder();
    symlinkSync(scratchFolder(), join(cwd, 'link'));
    const calls = {
      'read inside': at('read', join(cwd, 'a.txt')),
      'read outside': at('read', `${cwd}-other/a.txt`),
      'edit inside': at('edit', join(cwd, 'new/a.txt')),
      'edit through a link': at('edit', join(cwd, 'link/a.txt')),
      'edit somewhere': { kind: 'edit' },
      run: { kind: 'execute', rawInput: { command: ['ls', '-l'] } },
      fetch: { kind: 'fetch' },
    };
    const answers = Object.keys(calls).map((name) => (allowed.includes(name) ? 'allow_once' : 'reject_once'));

    expect(await outcomeOf({ calls: Object.values(calls) }, { cwd, access, fullAccess })).toMatchObject({
      result: `[${answers}]`,
      usage: { costUsd: 0.25 },
    });
  },
);

test('a command is refused when nobody answers for the gate', async () => {
  const gate = {
    socket: join(scratchFolder(), 'gate'),
    refusal: () => Promise.reject(new Error('A fault.')),
  };

  expect((await outcomeOf({ calls: [{ kind: 'execute' }] }, { gate })).result).toBe('[reject_once]');
});

test.each([
  [{ stopReason: 'refusal' }, {}, { kind: 'refused' }],
  [{ stopReason: 'max_tokens' }, {}, { kind: 'context-overflow' }],
  [{ stopReason: 'max_turn_requests' }, {}, { kind: 'crash' }],
  [{ exit: 7 }, {}, { kind: 'crash', message: expect.stringContaining('exited with code 7') }],
  [{}, { model: 'other' }, { kind: 'refused', message: expect.stringContaining('model other') }],
  [{}, resumingUnknown('mine'), { kind: 'lost-conversation' }],
  [{}, { agent: { ...agent, command: ['absent'] } }, { kind: 'not-started' }],
])('%j with %j gives no result, but %j', async (orders, request, failure) => {
  expect(await outcomeOf(orders, request)).toMatchObject({ result: null, failure });
});
