import { expect, test } from 'vitest';
import { onlyReads } from '../../runners/stream/tool-calls.ts';
import { play, resuming, scratchFolder } from './rig.ts';

const CALLS = {
  r: { tool: 'read', state: { status: 'completed' } },
  w: { tool: 'edit', state: { status: 'completed' } },
  x: { tool: 'edit', state: { status: 'error' } },
};

/** Plays a turn whose tool calls are spelt by letters: a read, a write, or a failure. */
async function warningsOf(calls, overrides = {}) {
  const lines = [...calls].map(
    (letter) => `echo '${JSON.stringify({ type: 'tool_use', part: CALLS[letter] })}'`,
  );
  const warnings = [];
  const act = [...lines, 'cat "$S-ok.jsonl"'].join('; ');
  const { turn, pane } = play('opencode', act, {
    ...overrides,
    onWarning: (warning) => warnings.push(warning),
  });
  return { outcome: await turn.outcome, pane, warnings, texts: warnings.map(({ text }) => text) };
}

test.each([
  ['rrrrrrr', []],
  ['rrrrrrrwrrrrrrr', []],
  ['rrrrrrrrrrrr', ['8 reads in a row with no write']],
  ['xxxxwxxxx', []],
  ['xxxxxx', ['5 tool calls in a row have failed']],
  ['xxxxwxxxxwxxwx', ['10 tool calls have failed in this conversation']],
])('the calls %s warn of %j', async (calls, texts) => {
  expect((await warningsOf(calls)).texts).toEqual(texts);
});

test.each([
  [149, []],
  [199, ['150 tool calls in this turn']],
  [200, ['150 tool calls in this turn', '200 tool calls in this turn']],
])('%i calls warn of %j', async (count, texts) => {
  expect((await warningsOf('w'.repeat(count))).texts).toEqual(texts);
});

test.each(['read', 'probe'])('a role with %s access may read as much as it likes', async (access) => {
  expect((await warningsOf('rrrrrrrrr', { access })).texts).toEqual([]);
});

test('a warning is drawn in the pane, and advice that no hook took is handed back', async () => {
  const { outcome, pane, warnings } = await warningsOf('xxxxx');

  expect(pane.text()).toContain('! 5 tool calls in a row have failed');
  expect(outcome.undeliveredAdvice).toEqual([warnings[0].advice]);
});

test('failures are counted over the turns of a conversation', async () => {
  const cwd = scratchFolder();
  const first = await warningsOf('xxxxwxxxx', { cwd });

  expect((await warningsOf('xx', { cwd, ...resuming(first.outcome) })).texts).toEqual([
    expect.stringMatching(/^10 /),
  ]);
});

test.each([
  ["rg -n 'a|b>c' src 2>/dev/null | head -20", true],
  ["cd src && sed -n '1,80p' a.ts", true],
  ['cat > a.txt <<END', false],
  ['sed -i s/a/b/ a.txt', false],
  ['ls && npm test', false],
])('`%s` only reads: %s', (command, isRead) => {
  expect(onlyReads(command)).toBe(isRead);
});
