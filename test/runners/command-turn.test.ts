import { chmodSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { begin, beginScript, scratchFolder } from './rig.ts';

const RESULT = '"$ENBANC_RESULT_FILE"';

test.each([
  ['{"cost_usd": 1.5, "input_tokens": 7}', { inputTokens: 7, outputTokens: null, costUsd: 1.5 }],
  ['{"model": "gpt-4o", "input_tokens": 1000, "output_tokens": 100}', { costUsd: expect.closeTo(0.0035, 8) }],
  ['{"cost_usd": -1}', { costUsd: null }],
  ['not JSON', { costUsd: null }],
])('a program may report its usage as %s, also in a turn that fails', async (text, usage) => {
  const { turn } = beginScript(`echo '${text}' >"$ENBANC_USAGE_FILE"; exit 1`);

  expect((await turn.outcome).usage).toMatchObject(usage);
});

test('a turn succeeds on exit 0 with a result, and leaves its record', async () => {
  const { turn, read, pane, folder } = beginScript(`printf '\\033[31mred\\033[0m\\n'; echo done >${RESULT}`, {
    schema: { type: 'object' },
  });

  expect(await turn.outcome).toMatchObject({
    result: 'done\n',
    failure: null,
    usage: { inputTokens: null, outputTokens: null, costUsd: null },
  });
  expect(pane.text()).toBe('red');
  expect(read('brief.md')).toBe('Do the work.');
  expect(JSON.parse(read('schema.json'))).toEqual({ type: 'object' });
  expect(existsSync(join(folder, 'processes.json'))).toBe(false);
  expect(pane.type('x')).toBe(false);
});

test('a 2 MB brief with quotes, backticks, CJK and a leading dash arrives whole', async () => {
  const brief = `-${'"a" \'b\' `c` $(d) 漢字\n'.repeat(90_000)}`;
  const { turn } = beginScript(`cp "$ENBANC_PROMPT_FILE" ${RESULT}`, { brief });

  expect((await turn.outcome).result === brief).toBe(true);
});

test('placeholders are filled within each argument, and no shell reads them', async () => {
  const command = [
    'sh',
    '-c',
    'printf "%s|" "$@" >"$0"',
    '{result_file}',
    '--model={model}',
    '{prompt_file}',
    '{x}',
  ];
  const model = '$(touch x) $& {result_file}';
  const { turn, folder } = begin({ agent: { name: 'claude', command }, model });

  expect((await turn.outcome).result).toBe(`--model=${model}|${folder}/brief.md|{x}|`);
});

test("an agent gets the turn's variables, and nothing of the outer terminal or an outer turn", async () => {
  const outer = { TMUX: 'x', COLUMNS: '7', TERM: 'kitty', TERM_PROGRAM: 'x', ENBANC_SCHEMA_FILE: 'x' };
  const env = { PATH: process.env.PATH, ENBANC_ROLE: 'actor', UNSET: undefined, ...outer };
  const lines = (await beginScript(`env >${RESULT}`, { env }).turn.outcome).result?.split('\n') ?? [];

  expect(lines).toEqual(
    expect.arrayContaining([
      'TERM=xterm-256color',
      'ENBANC_ROLE=actor',
      'ENBANC_CONVERSATION=conversation-1',
    ]),
  );
  expect(lines.filter((line) => /^(TMUX|COLUMNS|TERM_PROGRAM|ENBANC_SCHEMA_FILE|UNSET)=/.test(line))).toEqual(
    [],
  );
});

test.each([
  ['UTF-8 with a mark', Buffer.from('\ufeffé漢')],
  ['UTF-16LE', Buffer.from('\ufeffé漢', 'utf16le')],
  ['UTF-16BE', Buffer.from('\ufeffé漢', 'utf16le').swap16()],
])('a result in %s is decoded', async (_, bytes) => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'answer'), bytes);

  expect((await beginScript(`cp answer ${RESULT}`, { cwd }).turn.outcome).result).toBe('é漢');
});

test.each([
  ['true', 'wrote no result'],
  [`echo ' ' >${RESULT}`, 'an empty result'],
  [`mkfifo ${RESULT}`, 'other than a regular file'],
  [`mkdir ${RESULT}`, 'other than a regular file'],
  [`ln -s "$ENBANC_PROMPT_FILE" ${RESULT}`, 'other than a regular file'],
  [`yes | head -c 9000000 >${RESULT}`, 'more than 8 MB'],
])('`%s` gives no result', async (script, message) => {
  const { failure } = await beginScript(script).turn.outcome;

  expect(failure).toMatchObject({ kind: 'no-result', message: expect.stringContaining(message) });
});

test('a result does not count after a bad exit', async () => {
  const { turn } = beginScript(`echo fine >${RESULT}; printf '\\033[31mboom\\007\\n'; exit 3`);

  expect(await turn.outcome).toMatchObject({
    result: null,
    failure: { kind: 'crash', message: 'fake exited with code 3.', lastLines: ['boom'] },
  });
});

test('an agent that is killed fails with the signal and its last lines', async () => {
  const { turn, pane } = beginScript('echo thinking; sleep 600');
  await expect.poll(() => pane.text()).toBe('thinking');
  process.kill(turn.pid as number, 'SIGKILL');

  expect((await turn.outcome).failure).toEqual({
    kind: 'crash',
    message: 'fake was killed by SIGKILL.',
    lastLines: ['thinking'],
  });
});

test.each([
  [{ agent: { name: 'mine', command: ['no-such-program'] } }, '`no-such-program` is not on the PATH'],
  [{ agent: { name: 'codex' }, env: { PATH: '/nowhere' } }, 'npm install -g @openai/codex'],
  [{ agent: { name: 'unheard-of' } }, 'is not built in (claude, codex'],
  [{ agent: { name: 'mine', command: ['true'] }, cwd: '/no/such/folder' }, '/no/such/folder does not exist'],
])('%j is not started', async (request, message) => {
  const { turn } = begin(request);

  expect(turn.pid).toBeNull();
  expect((await turn.outcome).failure).toMatchObject({
    kind: 'not-started',
    message: expect.stringContaining(message),
  });
});

test("a program's path is taken from the agent's folder, and must be executable", async () => {
  const request = { agent: { name: 'mine', command: ['./agent'] }, cwd: scratchFolder() };
  const path = join(request.cwd, 'agent');
  writeFileSync(path, `#!/bin/sh\npwd >${RESULT}`);
  expect((await begin(request).turn.outcome).failure?.message).toContain('is not an executable file');

  chmodSync(path, 0o755);
  expect((await begin(request).turn.outcome).result).toBe(`${request.cwd}\n`);
});

test('no output is lost when an agent prints a lot and exits at once', async () => {
  const expected = Array.from({ length: 6000 }, (_, index) => `${index + 1}\r\n`).join('');
  for (let round = 0; round < 40; round++) {
    const { turn, shown } = beginScript('exec seq 6000');
    await turn.outcome;
    expect(shown().length).toBe(expected.length);
    expect(shown()).toBe(expected);
  }
});

test('the pane gets the very bytes, also those that are not UTF-8', async () => {
  const { turn, shown } = beginScript(String.raw`printf '\377\346\274\242\346'`);
  await turn.outcome;

  expect(shown('hex')).toBe('ffe6bca2e6');
});

test('keys and sizes reach the agent, and erasing takes a whole character', async () => {
  const { turn, pane } = beginScript(`stty size; read line; echo "$line $(stty size)" >${RESULT}`);
  await expect.poll(() => pane.text()).toBe('24 100');
  pane.resize({ cols: 61, rows: 17 });
  pane.type('a漢\x7fb\r');

  expect((await turn.outcome).result).toBe('ab 17 61\n');
});

test('a paste far larger than the terminal holds arrives whole', async () => {
  const paste = '0123456789'.repeat(30_000);
  const { turn, pane } = beginScript(`stty raw -echo; echo ready; head -c ${paste.length} >${RESULT}`, {
    isValid: () => false,
  });
  await expect.poll(() => pane.text()).toBe('ready');
  pane.type(paste);

  expect((await turn.outcome).result === paste).toBe(true);
});
