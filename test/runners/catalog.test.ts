import { expect, test } from 'vitest';
import { builtInAgents, describeAgent, isSameModel } from '../../runners/agents/index.ts';

const namesWith = (trait) => builtInAgents.filter(trait).map(({ name }) => name);

test('the built-in agents come in order of preference, and say which were run and which have a TUI', () => {
  expect(namesWith(() => true)).toEqual(['claude', 'codex', 'gemini', 'opencode', 'kimi', 'antigravity']);
  expect(namesWith((agent) => !agent.verified)).toEqual(['antigravity']);
  expect(namesWith((agent) => agent.tui)).toEqual(['claude', 'codex']);
});

test.each(builtInAgents)('the powers of $name fit the launch screen', (agent) => {
  expect(describeAgent(agent, 'write', true).powers).toContain('full access');
  expect(describeAgent(agent, 'read', true)).toEqual(describeAgent(agent, 'read', false));
  for (const access of ['read', 'probe', 'write'] as const) {
    expect(describeAgent(agent, access, false).powers.length).toBeLessThanOrEqual(45);
  }
});

test.each([
  [
    { name: 'codex' },
    null,
    false,
    { vendor: 'OpenAI', family: 'GPT', streaming: true, powers: expect.stringContaining('trusts hooks') },
  ],
  [{ name: 'claude' }, 'sonnet', true, { vendor: 'Anthropic', family: 'Claude', streaming: false }],
  [{ name: 'gemini' }, null, true, { family: 'Gemini', streaming: true }],
  [{ name: 'antigravity' }, 'claude-opus-5', false, { vendor: 'Google', family: 'Claude' }],
  [{ name: 'opencode' }, null, false, { vendor: null, family: null }],
  [{ name: 'opencode' }, 'openrouter/moonshotai/kimi-k2', false, { vendor: 'OpenRouter', family: 'Kimi' }],
  [{ name: 'opencode' }, 'ollama/mine', false, { vendor: 'ollama', family: null }],
  [{ name: 'codex', command: ['x'] }, 'gpt-6', false, { vendor: null, family: 'GPT', streaming: false }],
])('%j with model %s (interactive: %s) is described', (agent, model, interactive, description) => {
  expect(describeAgent(agent, 'write', false, { model, interactive })).toMatchObject(description);
});

test.each([
  ['sonnet', 'claude-sonnet-5-6', true],
  ['sonnet[1m]', 'claude-sonnet-4-5-20250929', true],
  ['anthropic/claude-sonnet-4.5', 'claude-sonnet-4-5-20250929', true],
  ['claude-opus-4-1', 'us.anthropic.claude-opus-4-1-20250805-v1:0', true],
  ['gpt-5', 'gpt-5-2025-08-07', true],
  ['pro', 'gemini-3-pro-preview', true],
  ['pro', 'gemini-3.1-pro-preview-customtools', true],
  ['auto', 'gemini-2.5-flash', true],
  ['opus', 'claude-sonnet-5-6', false],
  ['claude-opus-4', 'claude-opus-4-1', false],
  ['gpt-5', 'gpt-5-mini', false],
  ['flash', 'gemini-2.5-flash-lite', false],
  ['gemini-2.5-pro', 'gemini-2.5-flash', false],
])('asking for %s and getting %s is the same model: %s', (asked, served, isSame) => {
  expect(isSameModel(asked, served)).toBe(isSame);
});
