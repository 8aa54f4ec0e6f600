import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';

const RUN = ['run', 'Write the work down', '--yes'];

test('a rate limit is waited out, with no launch before the reset and no iteration spent', async () => {
  const project = makeProject({
    cast: { actor: (turn) => (turn.call === 1 ? 'RATE-LIMITED: 2' : undefined) },
  });

  expect((await project.run('--max-iterations', '1')).exitCode).toBe(0);
  const [limited] = project.events('turn.failed');
  const again = project.events('turn.started')[1];
  expect(Date.parse(again.at) - Date.parse(limited.at)).toBeGreaterThanOrEqual(2000);
});

test('a long rate limit counts down in its pane, and the operator can cut it short', async () => {
  const project = makeProject({
    cast: { actor: (turn) => (turn.call === 1 ? 'RATE-LIMITED: 3000' : undefined) },
  });
  const terminal = project.open(RUN);

  await terminal.sees(/rate limit, 49m[0-5]\ds to go/);
  expect(project.calls()).toHaveLength(1);
  terminal.press('r');
  await terminal.sees('✓ accepted');
});

test('a rate limit moves the role to its fallback, on the record and with a warning of kinship', async () => {
  const project = makeProject({
    config: {
      roles: {
        actor: { model: 'claude-opus-5' },
        standard: { model: 'gpt-6', fallback: ['understudy:claude-sonnet-5'] },
      },
    },
    cast: { standard: (turn) => (turn.model === 'gpt-6' ? 'RATE-LIMITED: 3000' : undefined) },
  });
  const { exitCode, stdout } = await project.run();

  expect(exitCode).toBe(0);
  expect(stdout).toContain('standard is rate-limited, and falls back to understudy claude-sonnet-5');
  const { stdout: receipt } = await project.enbanc('report');
  expect(receipt).toMatch(
    /standard \| cast, asked for gpt-6 .*\n\| standard \| understudy, asked for claude-sonnet-5/,
  );
  expect(receipt).toContain('one model family (Claude)');
});

test('a login failure stops at once with its fix', async () => {
  const project = makeProject({ cast: { actor: () => 'LOGGED-OUT: run `mine login`' } });
  const { exitCode, stdout } = await project.run();

  expect(exitCode).toBe(4);
  expect(stdout).toContain('run `mine login`');
  expect(project.calls()).toHaveLength(1);
});

test('a killed agent shows its cause, its last output and a way to retry', async () => {
  const project = makeProject({ cast: { actor: (turn) => (turn.call < 3 ? turn.cue('never') : undefined) } });
  const terminal = project.open(RUN);
  for (const call of [1, 2]) {
    await expect.poll(() => terminal.text().split('actor begins').length).toBe(call + 1);
    process.kill(project.calls('actor').at(-1).pid, 'SIGKILL');
  }

  await terminal.sees(
    /actor gave no result.*SIGKILL[\s\S]*actor begins iteration 1[\s\S]*Try again[\s\S]*⏎ answer/,
  );
  terminal.press('1', '\r');
  await terminal.sees('✓ accepted');
});

test('a 2 MB task arrives whole', async () => {
  const project = makeProject();
  const task = `-${'"quoted" `ticks` $HOME 日本語 {{braces}}\n'.repeat(50_000)}end`;
  project.write({ '.git/task.md': task });

  expect((await project.enbanc('run', '--task-file', '.git/task.md')).exitCode).toBe(0);
  const digest = (text) => createHash('sha256').update(text).digest('hex');
  const delivered = project
    .calls()
    .map(({ brief }) => digest(brief.substr(brief.indexOf('-"quoted"'), task.length)));
  expect(delivered).toEqual(Array(4).fill(digest(task)));
});

test('a skill reaches the brief of its role only', async () => {
  const project = makeProject({
    config: { roles: { adversarial: { skills: ['fuzzing'] } } },
    files: {
      '.agents/skills/fuzzing/SKILL.md':
        '---\nname: fuzzing\ndescription: Break it\n---\nFeed it random bytes.\n',
    },
  });
  await project.run();

  expect(project.calls().filter(({ brief }) => brief.includes('Feed it random bytes.'))).toMatchObject([
    { role: 'adversarial' },
  ]);
});
