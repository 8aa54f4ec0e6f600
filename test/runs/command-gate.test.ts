import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';

const allowing = (...commands) => commands.map((command) => `[[allow]]\ncommand = "${command}"\n`).join('');

/** A project whose actor works until its cue, so that a client has a run to ask. */
function gatedProject({ files = {}, config = {}, actor = ({ cue }) => cue('done') } = {}) {
  const project = makeProject({ cast: { actor }, config: { command_policy: 'ask', ...config }, files });
  const triad = (...args) =>
    execa(join(project.home, 'bin/triad'), args, {
      cwd: project.dir,
      env: { PATH: process.env.PATH },
      extendEnv: false,
      reject: false,
    });
  const exec = (...argv) => triad('exec', '--session', 'w1', '--', ...argv);
  const untilAsked = async (count = 1) => {
    await expect.poll(async () => (await project.status()).questions, { interval: 100 }).toHaveLength(count);
    return (await project.status()).questions;
  };
  return {
    ...project,
    triad,
    exec,
    untilAsked,
    has: (name) => existsSync(join(project.dir, name)),
    setRules: (text) => writeFileSync(join(project.dir, '.triad.toml'), text),
    dryRun: async (...argv) => (await project.enbanc('triad', 'exec', '--check', '--', ...argv)).exitCode,
    async start() {
      const before = project.calls('actor').length;
      await project.run('--detach');
      await project.untilCalls('actor', before + 1);
    },
    /** Runs a command that must be asked about, and answers. */
    async answered(argv, ...answer) {
      const running = exec(...argv);
      await untilAsked();
      await project.enbanc('answer', ...answer);
      return running;
    },
  };
}

test('a dry run needs no host, and with no host nothing runs', async () => {
  const project = gatedProject({
    files: { '.triad.toml': allowing('make') },
    config: { checks: ['npm test'] },
  });
  const commands = [
    ['make'],
    ['npm', 'test'],
    ['git', '-C', '.', 'stash'],
    ['touch', 'x'],
    ['sh', '-c', 'make'],
  ];

  expect(await Promise.all(commands.map((argv) => project.dryRun(...argv)))).toEqual([0, 0, 1, 3, 3]);
  expect((await project.enbanc('triad', 'exec', '--check', '--', 'git', 'clean')).stdout).toMatch(
    /^denied: .*\nInstead: /,
  );
  expect(await project.enbanc('triad', 'exec', '--', 'touch', 'x')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('No run is live'),
  });
  expect(project.has('x')).toBe(false);
});

test('an answer holds once, for the run or always, and survives as far as it should', async () => {
  const project = gatedProject();
  await project.start();

  expect((await project.exec('grep', 'absent', 'README.md', 'missing')).exitCode).toBe(2);
  expect(await project.exec('git', 'reset', '--hard')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Instead: '),
  });

  const denied = project.exec('touch', 'a\u202eb');
  const [question] = await project.untilAsked();
  expect(question).toMatchObject({
    kind: 'command',
    text: "A client (w1) wants to run: touch 'a\\u{202e}b'",
  });
  expect(question.detail).toContain(`in ${project.dir}`);
  await project.triad('answer', '1', 'DENY', '--reason', 'Not that.');
  expect(await denied).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('Not that.') });

  await project.answered(['touch', 'once'], 'allow');
  await project.answered(['touch', 'always'], 'allow-always');
  const twins = [project.exec('touch', 'run'), project.exec('touch', 'run')];
  const [first] = await project.untilAsked(2);
  await project.enbanc('answer', 'allow-run', '--question', first.id);
  expect((await Promise.all(twins)).map(({ exitCode }) => exitCode)).toEqual([0, 0]);
  expect(['once', 'run', 'always', 'a\u202eb'].map(project.has)).toEqual([true, true, true, false]);

  const verdicts = () => Promise.all(['once', 'run', 'always'].map((name) => project.dryRun('touch', name)));
  expect(await verdicts()).toEqual([3, 0, 0]);
  await project.enbanc('stop');
  expect(await verdicts()).toEqual([3, 3, 0]);
  const [kept] = readdirSync(join(project.home, 'allowed'));
  expect(readFileSync(join(project.home, 'allowed', kept), 'utf8')).toContain('touch always');
  expect(project.events('command.judged').map(({ allowed }) => allowed)).toEqual([
    false,
    false,
    true,
    true,
    true,
  ]);
});

test('a broken or unsafe rule file denies everything until it is mended, and an added entry waits for the operator', async () => {
  const project = gatedProject({ files: { '.triad.toml': allowing('touch') } });
  await project.start();

  for (const broken of [`${allowing('touch')}[[allow]]\ncommand = "x`, allowing('touch', 'bash')]) {
    project.setRules(broken);
    expect(await project.exec('ls')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('.triad.toml:4: '),
    });
  }
  project.setRules(allowing('touch', 'mkdir', 'curl'));
  expect((await project.exec('touch', 'mended')).exitCode).toBe(0);

  // Nor does a new host take the added entries for the operator's own.
  const orphaned = project.exec('mkdir', 'never');
  await project.untilAsked();
  process.kill((await project.status()).pid, 'SIGKILL');
  expect(await orphaned).toMatchObject({ exitCode: 4, stderr: expect.stringContaining('was not run') });
  await project.enbanc('resume', '--detach');
  await project.untilCalls('actor', 2);
  expect((await project.status()).questions).toEqual([]);

  await project.answered(['mkdir', 'first'], 'confirm-entry');
  expect((await project.exec('mkdir', 'second')).exitCode).toBe(0);
  expect(['never', 'first', 'second'].map(project.has)).toEqual([false, true, true]);
  expect(await project.dryRun('curl')).toBe(3);
  rmSync(join(project.dir, '.triad.toml'));
  expect(await project.dryRun('touch', 'x')).toBe(3);
});

test('a question is withdrawn by its session, by a caller that leaves, and by the end of the run', async () => {
  const project = gatedProject();
  await project.start();

  const cancelled = project.exec('touch', 'x');
  await project.untilAsked();
  expect((await project.triad('cancel', '--session', 'other', '1')).exitCode).toBe(2);
  expect((await project.triad('cancel', '--session', 'w1', '--json')).stdout).toBe('{"v":1,"cancelled":[1]}');
  expect(await cancelled).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('withdrawn') });

  const leaving = project.exec('touch', 'x');
  await project.untilAsked();
  leaving.kill('SIGINT');
  await project.untilAsked(0);
  expect((await project.triad('answer', '2', 'allow')).stderr).toContain('No command waits as 2');

  const outlasted = project.exec('touch', 'x');
  await project.untilAsked();
  await project.enbanc('stop');
  expect((await outlasted).exitCode).toBe(1);
  expect(project.has('x')).toBe(false);
});

test('a role that waits needs the operator, cannot answer for itself, and loses its question with its turn', async () => {
  const project = gatedProject({
    actor: ({ sh }) => void sh('triad answer 1 allow 2> refusal.txt; triad exec -- touch asked.txt'),
  });
  await project.start();
  await project.untilStatus({
    roles: expect.arrayContaining([expect.objectContaining({ role: 'actor', state: 'needs-you' })]),
  });
  expect(project.read('refusal.txt')).toContain('This command is the operator’s');

  await project.enbanc('retry', 'actor');
  await project.untilStatus({ questions: [{ id: 'q2', role: 'actor' }] });
  await project.triad('answer', 'q2', 'allow');
  await project.untilStatus({ outcome: 'accepted' });
  expect(project.has('asked.txt')).toBe(true);
});

test('headless, an unlisted command is denied with the reason, and the run goes on', async () => {
  const project = gatedProject({
    actor: ({ sh }) => void sh('triad exec -- touch x 2> refusal.txt || true'),
  });

  const { exitCode, stdout } = await project.run();

  expect(exitCode, stdout).toBe(0);
  expect(stdout).toContain('not gated, except through `enbanc command exec`: actor, standard');
  expect(stdout).toContain('actor: denied touch x');
  expect(project.read('refusal.txt')).toContain('nobody is there to ask');
  expect(project.has('x')).toBe(false);
});

test('a Tribunal run’s launch text, briefs, command question and refusals do not mention Triad', async () => {
  const project = gatedProject({ files: { '.enbanc/commands.toml': allowing('touch') } });
  const launch = await project.run('--dry-run');
  expect(launch.stdout).toContain('.enbanc/commands.toml does not list');
  await project.start();
  const exec = (...argv) => project.enbanc('command', 'exec', '--session', 'w1', '--', ...argv);
  expect((await exec('touch', 'listed')).exitCode).toBe(0);

  project.write({ '.enbanc/commands.toml': allowing('touch', 'mkdir') });
  const waiting = exec('mkdir', 'new');
  const [question] = await project.untilAsked();
  expect(question.detail).toContain('Added to .enbanc/commands.toml during this run: mkdir');
  await project.enbanc('command', 'answer', '1', 'deny');
  const { stderr } = await waiting;
  expect(stderr).toContain('enbanc command answer 1 allow|deny');

  project.write({ '.enbanc/commands.toml': allowing('touch') });
  project.cue('done');
  await project.untilStatus({ outcome: 'accepted' });
  const help = await project.enbanc('command', 'exec', '--help');
  const briefs = project.calls().map(({ brief }) => brief);
  expect(briefs.length).toBeGreaterThan(1);
  const texts = [launch.stdout, launch.stderr, stderr, help.stdout, briefs, project.events('question.asked')];
  // The launch text has the path of the test's agent, which may hold any word.
  const testFolder = join(import.meta.dirname, '..');
  expect(JSON.stringify(texts).replaceAll(testFolder, '')).not.toMatch(/triad/i);
});

test('the launch says so when one rule file hides the other', async () => {
  const project = gatedProject({ files: { '.enbanc/commands.toml': '', '.triad.toml': '' } });
  const { stdout, stderr } = await project.run('--dry-run');
  expect(stdout + stderr).toContain('.enbanc/commands.toml is not read, since there is a .triad.toml');
});
