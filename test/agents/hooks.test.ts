import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gateThat, seat, timesSent } from './seat.ts';

const DONE = { text: 'Done.' };
const touching = (...names) => [...names.map((name) => ({ shell: `touch ${name}` })), DONE];

test.each([
  ['claude', 'stream'],
  ['claude', 'interactive'],
  ['codex', 'stream'],
  ['codex', 'interactive'],
  ['gemini', 'stream'],
  ['opencode', 'stream'],
])(
  '%s (%s) runs what its gate allows, and nothing when the gate denies, fails or is gone',
  async (name, mode) => {
    const { start, cwd, model, trust } = await seat(name, []);
    trust(cwd);
    const asked = [];
    const gate = gateThat(({ line, cwd: where }) => {
      asked.push([line, where]);
      if (line === 'touch failed') throw new Error('A fault in the host.');
      return line === 'touch denied' ? 'Not with marzipan.' : null;
    });
    const { turn, folder } = start({ gate, interactive: mode === 'interactive' });
    const client = readFileSync(join(folder, 'gate.cjs'));
    const steps = touching('allowed', 'denied', 'failed', 'crashed', 'gone');
    model.play(() => {
      const step = steps.shift() ?? DONE;
      if (step.shell === 'touch crashed') {
        // OpenCode's plugin has the client in memory, so for it this is one more command with the gate gone.
        writeFileSync(join(folder, 'gate.cjs'), 'not JavaScript');
        if (name === 'opencode') rmSync(gate.socket);
      }
      if (step.shell === 'touch gone') {
        writeFileSync(join(folder, 'gate.cjs'), client);
        rmSync(gate.socket, { force: true });
      }
      return step;
    });

    expect(await turn.outcome).toMatchObject({ result: 'Done.' });
    expect(readdirSync(cwd).toSorted()).toEqual(['.git', 'a.txt', 'allowed']);
    expect(asked).toEqual(['allowed', 'denied', 'failed'].map((file) => [`touch ${file}`, cwd]));
    expect(timesSent(model.requests.at(-1), 'Not with marzipan')).toBeGreaterThan(0);
    expect(timesSent(model.requests.at(-1), 'command gate gave no answer')).toBeGreaterThan(0);
  },
);

test.each([
  ['claude', '.claude/settings.json', () => '{"disableAllHooks": true}'],
  ['codex', '.codex/config.toml', (text) => text.replace('[features]', '[features]\nhooks = false')],
  ['gemini', '.gemini/settings.json', (text) => text.replace('{', '{"hooksConfig": {"enabled": false},')],
])('settings that switch off hooks do not let %s past its gate', async (name, file, edit) => {
  const { start, cwd, env } = await seat(name, touching('denied'));
  const path = join(env.HOME, file);
  mkdirSync(join(path, '..'), { recursive: true });
  writeFileSync(path, edit(existsSync(path) ? readFileSync(path, 'utf8') : ''));

  const { result, failure } = await start({ gate: gateThat(() => 'No.'), fullAccess: true }).turn.outcome;

  expect(result ?? failure.message).toMatch(name === 'gemini' ? /did not load the hook/ : /Done/);
  expect(existsSync(join(cwd, 'denied'))).toBe(false);
});

test('opencode has no shell when it loads no plugins', async () => {
  const { start, cwd, env } = await seat('opencode', touching('denied'));

  expect(await start({ env: { ...env, OPENCODE_PURE: '1' } }).turn.outcome).toMatchObject({
    result: 'Done.',
  });
  expect(existsSync(join(cwd, 'denied'))).toBe(false);
});
