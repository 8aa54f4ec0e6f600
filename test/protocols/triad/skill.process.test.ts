import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ENBANC } from '../../support/project.ts';
import { openFolder } from '../../support/repository.ts';
import { makeServedProject, makeTriadProject } from './project.ts';

const SKILL = '.agents/skills/enbanc-triad/SKILL.md';

/** Returns a function that runs the shell block under a heading of the skill, with its placeholders filled in. */
function followSkill(project, role) {
  const bin = join(project.stage, 'bin');
  openFolder(project.stage).write({
    'bin/enbanc': `#!/bin/sh\nexec "${process.execPath}" "${ENBANC}" "$@"\n`,
  });
  chmodSync(join(bin, 'enbanc'), 0o755);
  const sections = project.read(SKILL).split(/^#+ /m);
  return async (heading, values = {}) => {
    let script = /```sh\n(.*?)```/s.exec(sections.find((text) => text.startsWith(`${heading}\n`)))[1];
    for (const [name, value] of Object.entries({ ROLE: role, ...values })) {
      script = script.replaceAll(name, value);
    }
    const env = { ...project.env, PATH: `${bin}:${project.env.PATH}` };
    const { stdout } = await execa('sh', ['-c', script], { cwd: project.dir, env, extendEnv: false });
    const [, body, status] = /^(.*)\n(\d{3})$/.exec(stdout) ?? [];
    return status ? { status: Number(status), ...JSON.parse(body || '{}') } : stdout;
  };
}

test('the skill’s own commands take both roles through a fix, a rollback and the close, and spare the user’s work', async () => {
  const project = await makeServedProject(['worker', 'reviewer']);
  await project.enbanc('triad', 'skill');
  project.commit('Add the skill');
  project.git('config', 'user.name', 'Client');
  project.git('config', 'user.email', 'client@example.com');
  project.write({ 'README.md': 'My own edit\n', 'mine.txt': 'My own file\n' });
  await project.run('--detach');
  await project.untilQuestion('dirty-checkout');
  await project.enbanc('answer', 'go-on');
  const [worker, reviewer] = ['worker', 'reviewer'].map((role) => followSkill(project, role));
  const [a, b] = [{ STAMP: '2030-01-01a' }, { STAMP: '2030-01-01b' }];
  const told = async (client) => (await client('Wait')).action;

  expect([(await worker('Join')).status, (await reviewer('Join')).status]).toEqual([200, 200]);
  expect(await worker('See the state')).toMatchObject({ last_request: null, worker: 'skill-worker' });
  project.write({ 'work.txt': 'buggy\n', 'docs/review-request-2030-01-01a.md': 'Please.\n' });
  expect(await worker('Run a command')).toContain('?? work.txt');
  const message = { '<one line for the reviewer>': "It's $HOME `here`" };
  expect((await worker('Request', { ...a, ...message })).status).toBe(200);

  expect(await reviewer('Wait')).toMatchObject({ action: 'verify', message: "It's $HOME `here`" });
  expect((await reviewer('Snapshot', a)).status).toBe(200);
  expect(project.git('ls-files', 'mine.txt')).toBe('');
  project.write({ 'work.txt': 'damaged\n' });
  await project.enbanc('triad', 'rollback');
  expect(await told(reviewer)).toBe('verify');
  expect(project.read('work.txt')).toBe('buggy\n');
  await reviewer('Verify');
  expect(await told(reviewer)).toBe('result');
  project.write({ 'docs/review-2030-01-01a.md': 'It is buggy.\n' });
  await reviewer('Send the work back', a);

  expect(await told(worker)).toBe('fix');
  project.write({ 'work.txt': 'fixed\n', 'docs/review-request-2030-01-01b.md': 'Again.\n' });
  await worker('Request', b);
  expect(await told(reviewer)).toBe('verify');
  await reviewer('Snapshot', b);
  await reviewer('Verify');
  const [finding] = (await reviewer('Wait')).open_findings;
  project.write({ 'docs/review-2030-01-01b.md': 'Fine.\n' });
  await reviewer('Pass the work', { ...b, '<its id>': finding.id });
  expect(await told(reviewer)).toBe('close');
  project.write({ 'docs/implement-request-2030-01-01b.md': 'Do more.\n' });
  await reviewer('Close', { ...b, '<a subject in the style of the log>': 'Add the work' });

  await project.untilQuestion('human-gate');
  await project.enbanc('answer', 'finish');
  await project.untilStatus({ outcome: 'accepted' });
  expect(project.subjects()).toEqual([
    ...['Start', 'Add the skill', 'Add the work'],
    'Update the plan, and write down the next task',
  ]);
  expect(project.git('show', 'HEAD:work.txt')).toBe('fixed');
  expect(project.git('log', '--format=%s', '--', 'README.md', 'mine.txt')).toBe('Start');
  expect([project.read('README.md'), project.read('mine.txt')]).toEqual(['My own edit\n', 'My own file\n']);
});

test.each([
  ['resets the files itself on a clean checkout', false],
  ['is not told to reset the user’s uncommitted work away', true],
])('in a rollback to a commit, a client %s', async (_, isDirty) => {
  const project = await makeServedProject(['worker'], { result: () => ({ must_fix: true }) });
  await project.enbanc('triad', 'skill');
  project.commit('Add the skill');
  if (isDirty) project.write({ 'README.md': 'My own edit\n' });
  const readme = project.read('README.md');
  await project.run('--detach');
  if (isDirty) await project.untilQuestion('dirty-checkout').then(() => project.enbanc('answer', 'go-on'));
  const worker = followSkill(project, 'worker');
  await worker('Join');
  project.write({ 'work.txt': 'buggy\n', 'docs/review-request-2030-01-01a.md': 'Please.\n' });
  await worker('Request', { STAMP: '2030-01-01a' });
  expect((await worker('Wait')).action).toBe('fix');

  project.write({ 'work.txt': 'damaged\n' });
  await project.enbanc('triad', 'rollback');
  const { action, sha } = await worker('Wait');
  expect(action).toBe(isDirty ? 'fix' : 'rollback');
  if (sha) await worker('Roll back', { '<sha>': sha });
  expect([project.read('work.txt'), project.read('README.md')]).toEqual(['buggy\n', readme]);
});

test('it says where it wrote and what comes next, and replaces a file that differs only with --force', async () => {
  const project = makeTriadProject({}, { triad: { port: 9001 } });
  const path = join(project.dir, SKILL);
  const { stdout } = await project.enbanc('triad', 'skill');
  expect(stdout).toContain(`Wrote ${path}, for port 9001`);
  expect(stdout).toContain('--agent reviewer=external');
  expect(await project.json('triad', 'skill')).toMatchObject({ v: 1, path, port: 9001, change: 'unchanged' });

  project.write({ [SKILL]: 'My own words\n' });
  expect(await project.enbanc('triad', 'skill')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('differs, so nothing was written'),
  });
  expect(project.read(SKILL)).toBe('My own words\n');
  expect(await project.json('triad', 'skill', '--force')).toMatchObject({ change: 'replaced' });
  expect(project.read(SKILL)).toContain('http://127.0.0.1:9001/register');
});

test('another folder and port can be named, and a bad one writes nothing', async () => {
  const project = makeTriadProject();
  const { path } = await project.json('triad', 'skill', '--dir', '.claude/skills', '--port', '9002');
  expect(path).toBe(join(project.dir, '.claude/skills/enbanc-triad/SKILL.md'));
  expect(readFileSync(path, 'utf8')).toContain(':9002/next');

  for (const [flags, words] of [
    [['--port', '70000'], 'is no port'],
    [['--dir', 'README.md'], 'cannot be written'],
  ]) {
    const expected = { exitCode: 2, stderr: expect.stringContaining(words) };
    expect(await project.enbanc('triad', 'skill', ...flags)).toMatchObject(expected);
  }
  expect(existsSync(join(project.dir, SKILL))).toBe(false);
});
