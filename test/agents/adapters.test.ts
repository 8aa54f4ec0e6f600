import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { begin, scratchFolder } from '../runners/rig.ts';
import { rigAgents } from './rig.ts';

/** A repository with one file, and an agent whose model follows `script`. */
async function seat(name, script) {
  const { env, model } = await rigAgents(script);
  const cwd = scratchFolder();
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@t', ...args], { cwd });
  writeFileSync(join(cwd, 'a.txt'), 'old\n');
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '--message=Start');
  return {
    cwd,
    model,
    start: (request = {}) => begin({ agent: { name }, cwd, env, ...request }),
    file: () => readFileSync(join(cwd, 'a.txt'), 'utf8'),
  };
}

const resuming = (outcome) => ({ conversation: { id: 'c', handle: outcome.conversationHandle } });
const EDIT = [{ text: 'Editing.', shell: 'echo new > a.txt && cat a.txt' }, { text: 'Done.' }];

describe.each(['claude', 'codex'])('the real %s', (name) => {
  test.each(['write', 'probe'])('edits a file with %s access', async (access) => {
    const { start, file } = await seat(name, EDIT);
    const { turn, pane } = start({ access });

    expect(await turn.outcome).toMatchObject({
      result: 'Done.',
      usage: { inputTokens: 200, outputTokens: 40 },
    });
    expect(file()).toBe('new\n');
    expect(pane.text()).toContain('Editing.\n$ echo new > a.txt && cat a.txt\n  new\nDone.');
  });

  test.each([false, true])('cannot edit with read access (full access: %s)', async (fullAccess) => {
    const { start, file, model } = await seat(name, EDIT);

    expect(await start({ access: 'read', fullAccess }).turn.outcome).toMatchObject({ result: 'Done.' });
    expect(model.requests).toHaveLength(2);
    expect(file()).toBe('old\n');
  });

  test('commits with full access', async () => {
    const commit = 'git -c user.name=t -c user.email=t@t commit --allow-empty -m Mine';
    const { start, cwd } = await seat(name, [{ shell: commit }, { text: 'Done.' }]);

    expect(await start({ fullAccess: true }).turn.outcome).toMatchObject({ result: 'Done.' });
    expect(execFileSync('git', ['log', '-1', '--format=%s'], { cwd, encoding: 'utf8' })).toBe('Mine\n');
  });

  test.each(['git reset --hard', 'true && git checkout -- a.txt', 'git stash'])(
    'cannot throw work away with `%s`',
    async (shell) => {
      const { start, file, cwd } = await seat(name, [{ shell }, { text: 'Done.' }]);
      writeFileSync(join(cwd, 'a.txt'), 'uncommitted\n');

      expect(await start().turn.outcome).toMatchObject({ result: 'Done.' });
      expect(file()).toBe('uncommitted\n');
    },
  );

  test('sends a long brief whole, to the model that was asked for', async () => {
    const { start, model } = await seat(name, [{ text: 'Read.' }]);
    const brief = `--${'"quoted" `ticks` $(id) 漢字\n'.repeat(7000)}end`;

    expect(await start({ brief, model: 'chosen-model' }).turn.outcome).toMatchObject({ result: 'Read.' });
    expect(model.requests[0].model).toBe('chosen-model');
    expect(model.requests[0].body.includes(JSON.stringify(brief).slice(1, -1))).toBe(true);
  });

  test('resumes a conversation with its powers, and counts its usage once', async () => {
    const { start, model, file } = await seat(name, [{ shell: 'true' }, { text: 'Noted.' }, ...EDIT]);
    const first = await start({ brief: 'The word is marzipan.' }).turn.outcome;
    const second = await start({ brief: 'Go on.', ...resuming(first) }).turn.outcome;

    expect(second.result).toBe('Done.');
    expect(model.requests.at(-1)?.body).toContain('marzipan');
    expect(file()).toBe('new\n');
    expect(second.usage).toEqual({
      ...first.usage,
      costUsd: first.usage.costUsd && expect.closeTo(first.usage.costUsd, 8),
    });
  });

  test('resumes a conversation that was interrupted in a command', async () => {
    const { start, model, cwd } = await seat(name, [{ shell: 'touch begun; sleep 600' }, { text: 'Back.' }]);
    const { turn } = start({ brief: 'The word is marzipan.' });
    await expect.poll(() => existsSync(join(cwd, 'begun'))).toBe(true);
    turn.interrupt();
    const first = await turn.outcome;

    expect(first.failure?.kind).toBe('interrupted');
    expect(await start(resuming(first)).turn.outcome).toMatchObject({ result: 'Back.' });
    expect(model.requests.at(-1)?.body).toContain('marzipan');
  });

  test('gives up on a bad login without sitting through its retries, and goes on once it is mended', async () => {
    const { start, model } = await seat(name, [{ error: 'login' }]);
    const refused = await start().turn.outcome;

    expect(refused.failure?.kind).toBe('login');
    // Left alone, Claude Code tries 11 times and Codex 6.
    expect(model.requests.length).toBeLessThan(6);
    model.play([{ text: 'In.' }]);
    expect(await start(resuming(refused)).turn.outcome).toMatchObject({ result: 'In.' });
  });

  test('reports a missing key as a login failure', async () => {
    const { env } = await rigAgents([{ text: 'Unreachable.' }]);
    const keyless = { ...env, ANTHROPIC_API_KEY: undefined, MOCK_API_KEY: undefined };

    expect((await begin({ agent: { name }, env: keyless }).turn.outcome).failure?.kind).toBe('login');
  });

  test.each(['quota', 'rate-limit'])('reports %s as such', async (error) => {
    const { start } = await seat(name, [{ error, headers: { 'x-should-retry': 'false' } }]);

    expect((await start().turn.outcome).failure?.kind).toBe(error);
  });
});

test('claude is offered nothing but reading and searching with read access', async () => {
  const { start, model } = await seat('claude', [{ text: 'Seen.' }]);
  await start({ access: 'read' }).turn.outcome;

  const tools = model.requests[0].tools.filter((tool) => tool !== 'DeferredToolPlaceholder');
  expect(tools.toSorted()).toEqual(['Glob', 'Grep', 'Read']);
});

test("claude's own edits are shown by their path in the project", async () => {
  const { start, model, cwd } = await seat('claude', []);
  model.play([
    { tool: { name: 'Write', input: { file_path: join(cwd, 'b.txt'), content: 'b' } } },
    { text: 'Done.' },
  ]);
  const { turn, pane } = start();
  await turn.outcome;

  expect(pane.text()).toBe('● Write b.txt\nDone.');
  expect(readFileSync(join(cwd, 'b.txt'), 'utf8')).toBe('b');
});

test("codex's patches are shown by their path in the project", async () => {
  const patch = '*** Begin Patch\n*** Update File: a.txt\n@@\n-old\n+new\n*** End Patch';
  const { start, file } = await seat('codex', [
    { shell: `apply_patch <<'END'\n${patch}\nEND` },
    { text: 'Done.' },
  ]);
  const { turn, pane } = start();
  await turn.outcome;

  expect(pane.text()).toContain('● Edit a.txt\nDone.');
  expect(file()).toBe('new\n');
});
