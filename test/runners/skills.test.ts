import { expect, test } from 'vitest';
import { whyNotListed } from '../../runners/skills/listing.ts';

function obstacle(agent, access, body = 'Mail a@b.c about the $HOME folder!') {
  return whyNotListed(
    { agent, access, fullAccess: true, env: {} },
    { name: 's', description: '', body, folder: '/s' },
  );
}

test.each([
  ['claude', 'probe'],
  ['gemini', 'read'],
])('%s lists a skill with %s access', (name, access) => {
  expect(obstacle({ name }, access)).toBeNull();
});

test.each([
  [{ name: 'claude' }, 'read', 'claude loads no skills with read access'],
  [{ name: 'opencode' }, 'write', 'opencode needs `rg` on the PATH to load one'],
  [{ name: 'codex' }, 'write', 'codex cannot be given a skill for one turn'],
  [{ name: 'claude', command: ['mine'] }, 'write', 'claude cannot be given a skill for one turn'],
])('%j with %s access needs it in the brief', (agent, access, reason) => {
  expect(obstacle(agent, access)).toBe(reason);
});

test.each(['See !`cat rules.md`', '```!\nls\n```', 'Use $ARGUMENTS', 'awk "{print $1}"', 'Follow @rules.md'])(
  'a skill that Claude Code would expand is not left to it: %j',
  (body) => {
    expect(obstacle({ name: 'claude' }, 'write', body)).toMatch(/as plain text/);
    expect(obstacle({ name: 'gemini' }, 'write', body)).toBeNull();
  },
);

test('a skill that an agent might cut short is not left to it', () => {
  expect(obstacle({ name: 'gemini' }, 'write', 'é'.repeat(8192))).toBeNull();
  expect(obstacle({ name: 'gemini' }, 'write', 'é'.repeat(8193))).toBe('it has more than 16 KB');
});
