import { expect, test } from 'vitest';
import { priced } from '../../runners/prices.ts';

const MILLION_IN = { inputTokens: 1_000_000, outputTokens: 0, costUsd: null };

test.each([
  ['a listed model', MILLION_IN, 'gpt-4o', 2.5],
  ['a model named with its provider', MILLION_IN, 'openai/gpt-4o', 2.5],
  ['cached tokens, at their lower price', { ...MILLION_IN, cachedTokens: 1_000_000 }, 'gpt-4o', 1.25],
  ['a long turn, not at the rate of one long request', MILLION_IN, 'gemini-2.5-pro', 1.25],
  ['a turn whose agent gave the cost, at that cost', { ...MILLION_IN, costUsd: 9 }, 'gpt-4o', 9],
])('%s is priced', async (_, usage, model, usd) => {
  expect((await priced(usage, model)).costUsd).toBeCloseTo(usd, 6);
});

test.each([
  ['an unknown model', MILLION_IN, 'mine'],
  ['a local model', MILLION_IN, 'ollama/mine'],
  ['no model', MILLION_IN, null],
  ['unknown tokens', { ...MILLION_IN, inputTokens: null }, 'gpt-4o'],
])('%s leaves the cost unknown', async (_, usage, model) => {
  expect((await priced(usage, model)).costUsd).toBeNull();
});
