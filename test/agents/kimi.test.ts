import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HUGE_BRIEF, resuming, resumingUnknown } from '../runners/rig.ts';
import { makeProject } from '../support/project.ts';
import { rigAgents } from './rig.ts';
import { EDIT, seat } from './seat.ts';
import { expectSandboxedSuite, SUITE_FILES } from './suite.ts';
import { byBrief } from './tribunal-script.ts';

test('kimi edits a file, and resumes its conversation', async () => {
  const { start, model, file } = await seat('kimi', [{ text: 'Noted.' }, ...EDIT]);
  const first = await start({ brief: 'The word is marzipan.' }).turn.outcome;
  const { turn, pane } = start({ brief: 'Go on.', ...resuming(first) });

  expect((await turn.outcome).result).toBe('Done.');
  expect(file()).toBe('new\n');
  expect(model.requests.at(-1).body).toContain('marzipan');
  expect(pane.text()).toContain('$ echo new > a.txt && cat a.txt');
});

test('with read access it has only reading tools, also in a resumed conversation', async () => {
  const { start, model, file, cwd } = await seat('kimi', []);
  writeFileSync(join(cwd, 'word.txt'), 'marzipan');
  model.play([
    { tool: { name: 'Read', input: { path: 'word.txt' } } },
    { text: 'Read.' },
    { tool: { name: 'Bash', input: { command: 'echo new > a.txt' } } },
    { text: 'Done.' },
  ]);
  const first = await start({ access: 'read', fullAccess: true }).turn.outcome;

  expect(await start({ access: 'read', ...resuming(first) }).turn.outcome).toMatchObject({ result: 'Done.' });
  expect(model.requests.map(({ tools }) => tools.toSorted().join())).toEqual(Array(4).fill('Glob,Grep,Read'));
  expect(model.requests.at(-1).body).toContain('marzipan');
  expect(file()).toBe('old\n');
});

test('a reader can open a brief that is too long for an argument', async () => {
  const { start, model } = await seat('kimi', []);
  const { turn, folder } = start({ brief: `marzipan\n${HUGE_BRIEF}`, access: 'read' });
  model.play([{ tool: { name: 'Read', input: { path: join(folder, 'brief.md') } } }, { text: 'Read.' }]);
  await turn.outcome;

  expect(model.requests.map(({ body }) => body.includes('marzipan'))).toEqual([false, true]);
});

test.each(['login', 'quota'])('its provider’s %s error is named', async (error) => {
  const { start } = await seat('kimi', [{ error }]);

  expect((await start().turn.outcome).failure?.kind).toBe(error);
});

test('a conversation that it does not know is lost', async () => {
  const { start } = await seat('kimi', [{ text: 'Unreachable.' }]);

  expect((await start(resumingUnknown('kimi')).turn.outcome).failure?.kind).toBe('lost-conversation');
});

test('it plays every role of a run', async () => {
  const { env } = await rigAgents(byBrief);
  const project = makeProject({ env, files: SUITE_FILES });

  const { exitCode, stdout } = await project.run('--agent', 'default=kimi', '--check', 'test -f README.md');

  expect(exitCode, stdout).toBe(0);
  expect(project.read('answer.txt')).toBe('final\n');
  expectSandboxedSuite(env, ['actor', 'adversarial']);
});
