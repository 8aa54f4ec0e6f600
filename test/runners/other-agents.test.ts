import { describe, expect, test } from 'vitest';
import { HUGE_BRIEF, play, resuming, resumingUnknown, scratchFolder } from './rig.ts';

const NOVEL = `echo '{"type":"novel","role":"novel","event":"novel"}'`;
const saying = (line) => `echo '${line}' >&2; exit 1`;

describe.each(['gemini', 'opencode'])("%s's captured stream", (name) => {
  test('gives its last message and its tokens, at a list price if it names a model, whatever unknown events it has', async () => {
    const { turn, pane } = play(name, `${NOVEL}; cat "$S-tool.jsonl"`);

    expect(await turn.outcome).toMatchObject({
      result: 'VERDICT: PASS',
      usage: {
        inputTokens: 300,
        outputTokens: 60,
        costUsd: name === 'gemini' ? expect.closeTo(0.000975, 8) : null,
      },
    });
    expect(pane.text()).toMatch(/^Editing.\n\$ echo new > a.txt && cat a.txt\n {2}new\n/);
  });

  test.each([
    ['cat "$S-auth.jsonl"; exit 1', 'login'],
    ['cat "$S-quota.jsonl"; exit 1', 'quota'],
    ['sed \\$d "$S-ok.jsonl"', 'no-result'],
  ])('fails on `%s` with %s', async (act, kind) => {
    expect((await play(name, act).turn.outcome).failure?.kind).toBe(kind);
  });
});

describe('opencode', () => {
  test('has the costs of its steps added up', async () => {
    const { usage } = await play('opencode', `sed 's/"cost":0/"cost":0.25/' "$S-tool.jsonl"`).turn.outcome;

    expect(usage.costUsd).toBe(0.75);
  });

  test('is ended when it lingers once its session is idle, and the result counts', async () => {
    const idle = {
      type: 'session.status',
      properties: { sessionID: 'ses_d53133e47ffe9gtn5OTbUNpwbs', status: { type: 'idle' } },
    };
    const { turn } = play('opencode', `cat "$S-ok.jsonl"; echo '${JSON.stringify(idle)}'; sleep 600`);

    expect((await turn.outcome).result).toBe('VERDICT: PASS');
  });

  test('is not started on a conversation from another folder, where it would hang', async () => {
    const first = await play('opencode', 'cat "$S-ok.jsonl"').turn.outcome;
    const { turn } = play('opencode', 'sleep 600', { ...resuming(first), cwd: scratchFolder() });

    expect(turn.pid).toBeNull();
    expect(await turn.outcome).toMatchObject({
      failure: { kind: 'lost-conversation' },
      conversationHandle: null,
    });
  });
});

describe('kimi, on a stream written from its documentation,', () => {
  const SUCCEED = `${NOVEL}; cat "$S-written.jsonl"`;

  test('answers, survives a retry, leaves its usage unknown, and is resumed', async () => {
    const first = play('kimi', SUCCEED);
    const outcome = await first.turn.outcome;
    const second = play('kimi', SUCCEED, { ...resuming(outcome), model: 'k2', brief: '-go' });
    await second.turn.outcome;

    expect(outcome).toMatchObject({ result: 'VERDICT: PASS', usage: { inputTokens: null, costUsd: null } });
    expect(first.pane.text()).toBe(
      'Editing.\n$ echo new > a.txt && cat a.txt\n  new\n↻ 429 Slow down\n● Read a.txt\nVERDICT: PASS',
    );
    expect(second.received('arguments')).toContain('--model=k2\n--session=session_1\n--prompt=-go\n');
  });

  test('is sent to the file of a brief that is too long for an argument', async () => {
    const { turn, received, read, folder } = play('kimi', SUCCEED, { brief: HUGE_BRIEF });

    expect((await turn.outcome).result).toBe('VERDICT: PASS');
    expect(received('arguments')).toContain(`${folder}/brief.md`);
    expect(read('brief.md') === HUGE_BRIEF).toBe(true);
  });

  test.each([
    ['No model configured', 'login'],
    ['provider.auth_error: 401 Bad key', 'login'],
    ['provider.auth_error: 403 You have reached your usage limit', 'quota'],
    ['provider.api_error: 500 Broken', 'crash'],
    ['Session "x" not found', 'lost-conversation'],
  ])('fails on "%s" with %s', async (words, kind) => {
    const { turn } = play('kimi', saying(`error: failed to run prompt: ${words}`), resumingUnknown('kimi'));

    expect((await turn.outcome).failure?.kind).toBe(kind);
  });

  test('is not left to retry for ever', async () => {
    const { turn } = play('kimi', 'while grep retrying "$S-written.jsonl"; do sleep 0.05; done');

    expect((await turn.outcome).failure?.kind).toBe('rate-limit');
  });
});

describe('antigravity, on a stream written from accounts of it,', () => {
  const SUCCEED = `${NOVEL}; cat "$S-written.jsonl"`;

  test("answers, counts only this turn's tokens, and is resumed with a 2 MB brief", async () => {
    const first = play('antigravity', SUCCEED);
    const outcome = await first.turn.outcome;
    const second = play('antigravity', SUCCEED, { ...resuming(outcome), model: 'm', brief: HUGE_BRIEF });
    await second.turn.outcome;

    expect(outcome).toMatchObject({
      result: 'VERDICT: PASS',
      usage: { inputTokens: 200, outputTokens: 40, costUsd: null },
    });
    expect(first.pane.text()).toBe(
      'Editing.\n● view_file a.txt\n$ npm test\n  ✗ permission denied\nVERDICT: PASS',
    );
    expect(second.received('arguments')).toContain('--model=m\n--conversation=conversation-a\n');
    expect(JSON.parse(second.received('stdin')).message.content === HUGE_BRIEF).toBe(true);
  });

  test('gives no result when its answer was cut short', async () => {
    const cut = `sed 's/"status":"SUCCESS"/&,"finished_reason":"MAX_TOKENS"/' "$S-written.jsonl"`;

    expect((await play('antigravity', cut).turn.outcome).failure?.message).toContain(
      'cut short (MAX_TOKENS)',
    );
  });

  test.each([false, true])('skips its permissions only with full access (%s)', async (fullAccess) => {
    const { turn, received } = play('antigravity', SUCCEED, { fullAccess });
    await turn.outcome;

    expect(received('arguments').includes('--dangerously-skip-permissions')).toBe(fullAccess);
  });

  test.each([
    ['AGY_ERROR: {"status":"UNAUTHENTICATED"}', { kind: 'login' }],
    ['AGY_ERROR: {"status":"INTERNAL"}', { kind: 'crash' }],
    [
      'error: Quota reached. Resets in 1h2m3s.\nAGY_ERROR: {"status":"RESOURCE_EXHAUSTED"}',
      { kind: 'rate-limit', retryAfterMs: 3_723_000 },
    ],
  ])('fails on %j with %j', async (words, failure) => {
    expect((await play('antigravity', saying(words)).turn.outcome).failure).toMatchObject(failure);
  });
});
