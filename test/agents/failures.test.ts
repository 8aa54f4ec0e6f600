import { expect, test } from 'vitest';
import { resuming } from '../runners/rig.ts';
import { DAILY_QUOTA } from './mock-model/google.ts';
import { REAL_AGENTS } from './rig.ts';
import { seat } from './seat.ts';

/** Does the same with each agent, all at once, since they spend their time waiting to retry. */
async function withEach(names, script, act) {
  const seats = [];
  for (const name of names) seats.push({ name, ...(await seat(name, script)) });
  return Object.fromEntries(await Promise.all(seats.map(async (seat) => [seat.name, await act(seat)])));
}

const failing = async ({ start }) => (await start().turn.outcome).failure;
const saying = (kind, words) => ({ kind, message: expect.stringMatching(words) });
const forAll = (expected) => Object.fromEntries(REAL_AGENTS.map((name) => [name, expected]));
const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;
const about = (ms) => expect.toSatisfy((actual) => Math.abs(actual - ms) < 120_000);

test('a 401 is a login failure with its fix, without the retries, and can be resumed from', async () => {
  await withEach(REAL_AGENTS, [{ error: 'login' }], async ({ name, start, model }) => {
    const refused = await start().turn.outcome;

    expect(refused.failure, name).toMatchObject(saying('login', `\\(.+\\).* run \`${name}`));
    if (name === 'claude') expect(refused.failure.message).toContain('correct ANTHROPIC_API_KEY');
    // A third may be on its way as the agent is ended.
    expect(model.requests.length, name).toBeLessThanOrEqual(3);
    model.play([{ text: 'In.' }]);
    // Gemini CLI does not keep a conversation in which its model never spoke.
    const expected = name === 'gemini' ? { failure: { kind: 'lost-conversation' } } : { result: 'In.' };
    expect(await start(resuming(refused)).turn.outcome, name).toMatchObject(expected);
  });
});

test.each(['claude', 'codex', 'gemini'])('%s reports a missing key as a login failure', async (name) => {
  const { start, env } = await seat(name, [{ text: 'Unreachable.' }]);
  const keyless = {
    ...env,
    ANTHROPIC_API_KEY: undefined,
    MOCK_API_KEY: undefined,
    GEMINI_API_KEY: undefined,
  };

  expect((await start({ env: keyless }).turn.outcome).failure?.kind).toBe('login');
});

test('a spent quota stops the turn at the first refusal, with the fix', async () => {
  await withEach(REAL_AGENTS, [{ error: 'quota' }], async (seat) => {
    expect(await failing(seat), seat.name).toMatchObject(saying('quota', 'add credit'));
    expect(seat.model.requests, seat.name).toHaveLength(1);
  });
});

test('a 429 that does not pass is a rate limit, and for claude a quota if its words say so', async () => {
  const body = {
    type: 'error',
    error: { type: 'rate_limit_error', message: 'You exceeded your current quota' },
  };
  const spent = await seat('claude', [{ error: 'rate-limit', body }]);
  const { turn } = spent.start();

  expect(await withEach(REAL_AGENTS, [{ error: 'rate-limit' }], failing)).toMatchObject(
    forAll({ kind: 'rate-limit' }),
  );
  expect((await turn.outcome).failure?.kind).toBe('quota');
  expect(spent.model.requests).toHaveLength(6);
});

test('a 500 that does not pass is a crash with its cause', async () => {
  expect(await withEach(REAL_AGENTS, [{ error: 'server' }], failing)).toMatchObject({
    ...forAll(saying('crash', /Internal server error/)),
    // Codex words every 500 so.
    codex: saying('rate-limit', /high demand/),
  });
});

test.each([
  ['overload', 'rate-limit'],
  ['overflow', 'context-overflow'],
  ['no-model', 'refused'],
])('a provider’s %s that does not pass is %s', async (error, kind) => {
  expect(await withEach([...REAL_AGENTS, 'kimi'], [{ error }], failing)).toMatchObject({
    ...forAll({ kind }),
    kimi: { kind },
  });
});

test('a closed port is a crash with its cause', async () => {
  const failures = await withEach(REAL_AGENTS, [], (seat) => {
    seat.model.close();
    return failing(seat);
  });

  expect(failures).toMatchObject(forAll(saying('crash', /ECONNREFUSED|Connection failed|fetch failed/)));
});

test('a single 500 is survived', async () => {
  const script = [{ error: 'server' }, { text: 'Done.' }];
  const results = await withEach(
    REAL_AGENTS,
    script,
    async ({ start }) => (await start().turn.outcome).result,
  );

  expect(results).toEqual(forAll('Done.'));
});

test('a long Retry-After is handed over, not slept through', async () => {
  const script = [{ error: 'rate-limit', headers: { 'retry-after': '50' } }];
  const limited = { kind: 'rate-limit', retryAfterMs: expect.toSatisfy((ms) => ms > 25_000 && ms < 70_000) };
  const failures = await withEach(['claude', 'codex', 'opencode'], script, async (seat) => ({
    ...(await failing(seat)),
    requests: seat.model.requests.length,
  }));

  expect(failures).toMatchObject({
    claude: { ...limited, requests: 1 },
    codex: { kind: 'rate-limit', requests: 1 },
    opencode: { ...limited, requests: 1 },
  });
});

test("claude's usage limit is a rate limit until its reset", async () => {
  const headers = {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-reset': String(inSeconds(7200)),
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
  };
  const { start, env } = await seat('claude', [{ error: 'rate-limit', headers }]);
  const subscriber = { ...env, ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: 'dummy' };

  const { failure } = await start({ env: subscriber }).turn.outcome;
  expect(failure).toMatchObject({ kind: 'rate-limit', retryAfterMs: about(7_200_000) });
});

test.each([7200, 200_000])("codex's usage limit is a rate limit until its reset in %i s", async (seconds) => {
  const body = { error: { type: 'usage_limit_reached', plan_type: 'plus', resets_at: inSeconds(seconds) } };

  const failure = await failing(await seat('codex', [{ error: 'rate-limit', body }]));
  expect(failure).toMatchObject({ kind: 'rate-limit', retryAfterMs: about(seconds * 1000) });
});

test("gemini's quota is a rate limit when it names a wait", async () => {
  const message = 'You exceeded your current quota. Please retry in 47.5s.';
  const body = { error: { code: 429, status: 'RESOURCE_EXHAUSTED', message } };

  const failure = await failing(await seat('gemini', [{ error: 'rate-limit', body }]));
  expect(failure).toMatchObject({ kind: 'rate-limit', retryAfterMs: 47_500 });
});

test("gemini's daily quota is spent, though it names a wait of seconds", async () => {
  const message = 'You exceeded your current quota. Please retry in 31.2s.';
  const body = { error: { code: 429, status: 'RESOURCE_EXHAUSTED', message, details: [DAILY_QUOTA] } };

  expect((await failing(await seat('gemini', [{ error: 'quota', body }]))).kind).toBe('quota');
});

test("opencode's unknown model is refused by name", async () => {
  const { start } = await seat('opencode', []);

  expect((await start({ model: 'mock/nothing' }).turn.outcome).failure).toMatchObject(
    saying('refused', 'mock/nothing'),
  );
});

test("claude's cost is not counted again after a turn that failed", async () => {
  const { start } = await seat('claude', [{ text: 'One.' }, { error: 'quota' }, { text: 'Two.' }]);
  const first = await start().turn.outcome;
  const failed = await start(resuming(first)).turn.outcome;
  const third = await start(resuming(failed)).turn.outcome;

  expect(first.usage.costUsd).toBeGreaterThan(0);
  expect((failed.usage.costUsd ?? 0) + third.usage.costUsd).toBeCloseTo(first.usage.costUsd, 8);
});
