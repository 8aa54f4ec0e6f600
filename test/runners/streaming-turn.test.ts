import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fixture, play, resuming } from './rig.ts';

describe.each([
  { name: 'claude', id: '706e5631-a430-46b3-b63e-be7b6afccc62', servedModel: 'claude-sonnet-5-6' },
  { name: 'codex', id: '01a2acec-bc22-75d0-8ee9-92447bbc691b', servedModel: null },
])('$name', ({ name, id, servedModel }) => {
  test('is drawn as a transcript that the log can replay, and its last message is the result', async () => {
    const { turn, pane, read } = play(name, 'cat "$S-tool.jsonl"');

    expect(await turn.outcome).toMatchObject({
      result: 'VERDICT: PASS',
      usage: { inputTokens: 300, outputTokens: 60 },
      servedModel,
    });
    expect(pane.text().split('\n').slice(-7)).toEqual([
      'Editing.',
      '$ echo new > a.txt && cat a.txt',
      '  new',
      '$ echo boom >&2; exit 3',
      '  boom',
      '  ✗ Exit code 3',
      'VERDICT: PASS',
    ]);
    expect(read('result')).toBe('VERDICT: PASS');
    expect(read('stream.jsonl').replaceAll('\r', '')).toBe(
      readFileSync(fixture(`streams/${name}-tool.jsonl`), 'utf8'),
    );
  });

  test('reads a brief too long for an argument on stdin', async () => {
    const brief = `-${'"a" `b` 漢字\n'.repeat(70_000)}`;
    const { turn, received } = play(name, 'cat "$S-ok.jsonl"', { brief });
    await turn.outcome;

    expect(received('stdin').endsWith(brief)).toBe(true);
  });

  test('has unknown events skipped, other lines shown, and a last line read without its line feed', async () => {
    const act = `echo '{"type":"novel"}'; echo 'a warning' >&2; printf %s "$(cat "$S-ok.jsonl")"`;
    const { turn, pane } = play(name, act);

    expect((await turn.outcome).result).toBe('VERDICT: PASS');
    expect(pane.text()).toMatch(/^a warning\n/);
    expect(pane.text()).not.toContain('novel');
  });

  test('gets no keys, so none is echoed into its stream', async () => {
    const act = 'echo ready; until [ -f go ]; do sleep 0.05; done; cat "$S-ok.jsonl"';
    const { turn, pane, cwd, read } = play(name, act);
    await expect.poll(() => pane.text()).toBe('ready');
    pane.type('hello');
    writeFileSync(join(cwd, 'go'), '');

    expect((await turn.outcome).result).toBe('VERDICT: PASS');
    expect(read('stream.jsonl')).not.toContain('hello');
  });

  test('is ended when it lingers after its success, and the result counts', async () => {
    expect((await play(name, 'cat "$S-ok.jsonl"; sleep 600').turn.outcome).result).toBe('VERDICT: PASS');
  });

  test.each([
    ['cat "$S-auth.jsonl"; exit 1', 'login'],
    ['cat "$S-quota.jsonl"; exit 1', 'quota'],
    [
      'sed "s/Quota exceeded/Rate limit/; s/your current quota/the rate/" "$S-quota.jsonl"; exit 1',
      'rate-limit',
    ],
    ['cat "$S-ok.jsonl"; exit 1', 'crash'],
    ['sed \\$d "$S-ok.jsonl"', 'no-result'],
    ['sed "s/VERDICT: PASS//" "$S-ok.jsonl"', 'no-result'],
  ])('fails on `%s` with %s', async (act, kind) => {
    expect(await play(name, act).turn.outcome).toMatchObject({ result: null, failure: { kind } });
  });

  const REFUSAL = 'grep -m 1 -E "api_retry|Reconnecting" "$S-auth.jsonl"';

  test('is not left to retry a login that keeps being refused', async () => {
    const { failure } = await play(name, `${REFUSAL}; ${REFUSAL}; sleep 600`).turn.outcome;

    expect(failure).toMatchObject({ kind: 'login', message: expect.stringContaining(`run \`${name}`) });
  });

  test('may recover from one refusal, as when it renews a token', async () => {
    expect((await play(name, `${REFUSAL}; cat "$S-ok.jsonl"`).turn.outcome).result).toBe('VERDICT: PASS');
  });

  test('resumes the conversation of an interrupted turn', async () => {
    const first = play(name, 'head -n 1 "$S-ok.jsonl"; echo ready; sleep 600');
    await expect.poll(() => first.pane.text()).toBe('ready');
    first.turn.interrupt();
    const second = play(name, 'true', resuming(await first.turn.outcome));
    await second.turn.outcome;

    expect(first.received('arguments')).not.toContain('resume');
    expect(second.received('arguments')).toMatch(new RegExp(`resume[=\n]${id}`));
  });

  test.each(['read', 'probe', 'write'])('keeps its own guards with %s access', async (access) => {
    const { turn, received } = play(name, 'true', { access });
    await turn.outcome;

    expect(received('arguments')).toMatch(/^--(permission-mode|sandbox)$/m);
    expect(received('arguments')).not.toMatch(/danger-full|bypass-?(approvals|permissions)/i);
  });
});

test('totals that cover the conversation are counted once, across a turn that reported none', async () => {
  const first = await play('codex', 'cat "$S-ok.jsonl"').turn.outcome;
  const crashed = await play('codex', 'exit 1', resuming(first)).turn.outcome;
  const third = await play('codex', 'sed s/:100,/:250,/ "$S-ok.jsonl"', resuming(crashed)).turn.outcome;

  expect([first, crashed, third].map(({ usage }) => usage.inputTokens)).toEqual([100, null, 150]);
});

test("another agent's conversation, or a damaged handle, is reported as lost, so that the brief can be whole", async () => {
  const first = await play('codex', 'cat "$S-ok.jsonl"').turn.outcome;

  for (const earlier of [first, { conversationHandle: '{"agent": "clau' }]) {
    const { turn } = play('claude', 'cat "$S-ok.jsonl"', resuming(earlier));
    expect(await turn.outcome).toMatchObject({
      failure: { kind: 'lost-conversation' },
      conversationHandle: null,
    });
  }
});
