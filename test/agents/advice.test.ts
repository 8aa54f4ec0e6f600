import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { seat, timesSent } from './seat.ts';

/** A model that repeats a command until it is given advice. */
const stubborn = (shell) => (request) =>
  request.body.includes('A note from Enbanc') ? { text: 'Heard.' } : { shell };

describe.each([
  { name: 'claude', interactive: false },
  { name: 'claude', interactive: true },
  { name: 'codex', interactive: false },
  { name: 'codex', interactive: true },
])('the real $name (interactive: $interactive)', ({ name, interactive }) => {
  test.each([
    ['exit 3', '5 tool calls in a row have failed'],
    ['cat a.txt', '8 reads in a row with no write'],
  ])('is advised in mid-turn when it repeats `%s`', async (shell, text) => {
    const { start, model, trust, cwd } = await seat(name, stubborn(shell));
    trust(cwd);
    const warnings = [];
    const { turn, shown } = start({ interactive, onWarning: (warning) => warnings.push(warning) });
    const outcome = await turn.outcome;

    expect(outcome.result).toBe('Heard.');
    expect(warnings[0].text).toBe(text);
    expect(timesSent(model.requests.at(-1), warnings[0].advice)).toBe(1);
    expect(outcome.undeliveredAdvice).not.toContain(warnings[0].advice);
    // A TUI may draw the spaces as moves of the cursor.
    expect(shown()).toMatch(new RegExp(text.replaceAll(' ', '.{1,12}')));
  });
});

test('the advice for opencode, which gets none by hook, is kept for its next brief', async () => {
  const failures = [1, 2, 3, 4, 5].map((code) => ({ shell: `exit ${code}` }));
  const { start } = await seat('opencode', [...failures, { text: 'Done.' }]);

  expect((await start().turn.outcome).undeliveredAdvice).toEqual([
    expect.stringContaining('5 of your tool calls'),
  ]);
});

test("our hooks do not displace the user's own in codex", async () => {
  const { start, env, cwd } = await seat('codex', [{ shell: 'true' }, { text: 'Done.' }]);
  const hook = '\n[hooks]\nPostToolUse = [{ hooks = [{ type = "command", command = "touch hooked" }] }]\n';
  appendFileSync(join(env.HOME, '.codex/config.toml'), hook);
  await start().turn.outcome;

  expect(existsSync(join(cwd, 'hooked'))).toBe(true);
});
