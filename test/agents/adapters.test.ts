import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HUGE_BRIEF, resuming, resumingUnknown } from '../runners/rig.ts';
import { EDIT, seat, timesSent } from './seat.ts';

describe.each([
  { name: 'claude', asked: 'chosen-model', reader: (file_path) => ({ name: 'Read', input: { file_path } }) },
  {
    name: 'codex',
    asked: 'chosen-model',
    reader: (path) => ({ name: 'exec_command', input: { cmd: `cat ${path}` } }),
  },
  {
    name: 'gemini',
    asked: 'chosen-model',
    reader: (file_path) => ({ name: 'read_file', input: { file_path } }),
  },
  {
    name: 'opencode',
    asked: 'mock/chosen-model',
    reader: (filePath) => ({ name: 'read', input: { filePath } }),
  },
])('the real $name', ({ name, asked, reader }) => {
  test.each(['write', 'probe'])('edits a file with %s access', async (access) => {
    const { start, file } = await seat(name, EDIT);
    const { turn, pane } = start({ access });

    expect(await turn.outcome).toMatchObject({
      result: 'Done.',
      usage: {
        inputTokens: 200,
        outputTokens: 40,
        // Gemini's is a list price. The others' model is in no list.
        costUsd: ['claude', 'gemini'].includes(name) ? expect.any(Number) : null,
      },
    });
    expect(file()).toBe('new\n');
    expect(pane.text()).toContain('Editing.\n$ echo new > a.txt && cat a.txt\n  new\nDone.');
  });

  test('reads but cannot edit with read access, even when full access is allowed', async () => {
    const { start, file, model, cwd } = await seat(name, []);
    writeFileSync(join(cwd, 'word.txt'), 'marzipan');
    model.play([{ tool: reader(join(cwd, 'word.txt')) }, ...EDIT]);

    expect(await start({ access: 'read', fullAccess: true }).turn.outcome).toMatchObject({ result: 'Done.' });
    expect(model.requests).toHaveLength(3);
    expect(model.requests[1].body).toContain('marzipan');
    expect(file()).toBe('old\n');
  });

  test('commits with full access', async () => {
    const commit = 'git -c user.name=t -c user.email=t@t commit --allow-empty -m Mine';
    const { start, cwd } = await seat(name, [{ shell: commit }, { text: 'Done.' }]);

    expect(await start({ fullAccess: true }).turn.outcome).toMatchObject({ result: 'Done.' });
    expect(execFileSync('git', ['log', '-1', '--format=%s'], { cwd, encoding: 'utf8' })).toBe('Mine\n');
  });

  test('sends a 2 MB brief whole, to the model that was asked for', async () => {
    const { start, model } = await seat(name, [{ text: 'Read.' }]);

    expect(await start({ brief: HUGE_BRIEF, model: asked }).turn.outcome).toMatchObject({ result: 'Read.' });
    expect(model.requests[0].model).toBe('chosen-model');
    expect(timesSent(model.requests[0], HUGE_BRIEF)).toBe(1);
  });

  test('sends a diff as it is, whatever its signs mean in a prompt', async () => {
    const { start, model } = await seat(name, [{ text: 'Read.' }]);
    const brief = [
      'Judge:',
      '@@ -1 +1 @@',
      '+import x from "@scope/a.txt";',
      '+  @Test(a\\ b)  me\\@host',
      '+ * @a.txt me@example.invalid /x@y\\.z/ @{a.txt} !{id} {{args}}',
      '!`id` /help',
    ].join('\n');
    await start({ brief }).turn.outcome;

    expect(timesSent(model.requests[0], brief)).toBe(1);
  });

  test('may read the file of a brief that no model could take at once', async () => {
    const { start, model } = await seat(name, []);
    const { turn, folder } = start({ brief: `marzipan\n${HUGE_BRIEF}${HUGE_BRIEF}`, access: 'read' });
    const path = join(folder, 'brief.md');
    const { input, ...tool } = reader(path);
    const firstLines = name === 'claude' ? { limit: 5 } : {};
    model.play([{ tool: { ...tool, input: { ...input, ...firstLines } } }, { text: 'Read.' }]);

    expect(await turn.outcome).toMatchObject({ result: 'Read.' });
    expect(model.requests.map(({ body }) => body.includes(path))).toEqual([true, true]);
    expect(model.requests.map(({ body }) => body.includes('marzipan'))).toEqual([false, true]);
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

  test('reports a conversation that it does not know as lost, without asking the model', async () => {
    const { start, model } = await seat(name, [{ text: 'Unreachable.' }]);

    expect(await start(resumingUnknown(name)).turn.outcome).toMatchObject({
      failure: { kind: 'lost-conversation' },
      conversationHandle: null,
    });
    expect(model.requests).toEqual([]);
  });
});

test.each([
  ['claude', ['Glob', 'Grep', 'Read']],
  ['gemini', ['glob', 'grep_search', 'list_directory', 'read_file']],
  ['opencode', ['glob', 'grep', 'read']],
])('%s is offered nothing but reading and searching with read access', async (name, expected) => {
  const { start, model } = await seat(name, [{ text: 'Seen.' }]);
  await start({ access: 'read' }).turn.outcome;

  const tools = model.requests[0].tools.filter((tool) => tool !== 'DeferredToolPlaceholder');
  expect(tools.toSorted()).toEqual(expected);
});

test.each(['claude', 'gemini'])('%s tells which model really answered', async (name) => {
  const { start } = await seat(name, [
    { shell: 'true', model: 'other-model' },
    { text: 'Done.', model: 'other-model' },
  ]);
  const told = [];
  const { turn } = start({ model: 'chosen-model', onModel: (model) => told.push(model) });

  expect((await turn.outcome).servedModel).toBe('other-model');
  expect(told).toEqual(['other-model']);
});

test("gemini's shell is still bound by the user's own policies", async () => {
  const { start, env, cwd } = await seat('gemini', [
    { shell: 'touch denied' },
    { shell: 'mkdir $(echo allowed)' },
    { text: 'Done.' },
  ]);
  const rule =
    '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "touch"\ndecision = "deny"\npriority = 10';
  mkdirSync(join(env.HOME, '.gemini/policies'));
  writeFileSync(join(env.HOME, '.gemini/policies/mine.toml'), rule);
  await start().turn.outcome;

  expect(['denied', 'allowed'].map((name) => existsSync(join(cwd, name)))).toEqual([false, true]);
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

test('codex’s tokens are priced for the model in its own settings, once across a resume', async () => {
  const { start, env } = await seat('codex', [{ text: 'Done.' }]);
  const config = join(env.HOME, '.codex/config.toml');
  writeFileSync(config, readFileSync(config, 'utf8').replace('"mock-model"', '"gpt-4o"'));
  const first = await start().turn.outcome;
  const second = await start(resuming(first)).turn.outcome;

  expect([first, second].map(({ usage }) => usage.costUsd)).toEqual(
    Array(2).fill(expect.closeTo(0.00045, 8)),
  );
});

test('codex’s shell can read a child’s output and open a port, but not reach a server of the machine', async () => {
  const { start, model, cwd, env } = await seat('codex', []);
  const script = `
    const { writeFileSync: write } = require('node:fs');
    const net = require('node:net');
    write('child', require('node:child_process').execFileSync(process.execPath, ['-p', '6 * 7']));
    write(process.env.HOME + '/.cache/mark', '');
    const server = net.createServer((socket) => socket.end()).listen(0, '127.0.0.1', () =>
      net.connect(server.address().port, '127.0.0.1', () => { write('own-port', ''); server.close(); }));
    net.connect(${new URL(model.url).port}, '127.0.0.1', () => { write('outer-port', ''); process.exit(); }).on('error', () => {});`;
  mkdirSync(join(env.HOME, '.cache'));
  writeFileSync(join(cwd, 'suite.cjs'), script);
  model.play([{ shell: 'node suite.cjs' }, { text: 'Done.' }]);
  await start({ access: 'probe' }).turn.outcome;

  expect(readFileSync(join(cwd, 'child'), 'utf8')).toBe('42\n');
  expect(['own-port', 'outer-port'].map((name) => existsSync(join(cwd, name)))).toEqual([true, false]);
  expect(existsSync(join(env.HOME, '.cache/mark'))).toBe(true);
  expect(model.requests[0].body).toContain('Your commands run in a sandbox');
});

test('claude finishes its sub-agent’s work before it answers, and counts those tokens too', async () => {
  const { start, model, file } = await seat('claude', [
    {
      tool: {
        name: 'Agent',
        input: { description: 'Edit', prompt: 'Edit.', subagent_type: 'general-purpose' },
      },
    },
    ...EDIT,
    { text: 'All done.' },
  ]);

  expect(await start().turn.outcome).toMatchObject({ result: 'All done.', usage: { inputTokens: 400 } });
  expect(file()).toBe('new\n');
  expect(model.requests[0].body).not.toContain('"run_in_background":{');
});

test('no copy of gemini’s login is left in the turn’s folder', async () => {
  const renew =
    'echo token > new.json && mv new.json "$GEMINI_CLI_HOME/.gemini/oauth_creds.json" && echo renewed-$?';
  const { start, model } = await seat('gemini', [{ shell: renew }, { text: 'Done.' }]);
  const { turn, folder } = start();
  await turn.outcome;

  expect(model.requests[1].body).toContain('renewed-0');
  expect(readdirSync(folder, { recursive: true }).join()).not.toContain('oauth_creds');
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
