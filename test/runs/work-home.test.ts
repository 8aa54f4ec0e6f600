import { execSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandboxFault } from '../../runners/sandbox/bubblewrap.ts';
import { makeProject } from '../support/project.ts';

/** As the tests of a web server are, which serves no file from a hidden folder. */
const RED_IF_HIDDEN = 'case $(pwd -P) in */.*) exit 1 ;; esac';

const withDefaultHome = (options = {}) =>
  makeProject({ env: { ENBANC_HOME: undefined }, config: { checks: [RED_IF_HIDDEN] }, ...options });

test('a review’s copies lie below no hidden folder, are private, and leave nothing in the home', async () => {
  const project = withDefaultHome({
    cast: {
      judge({ sh, role, verdict }) {
        sh(`{ pwd -P; ls ..; } >"$HOME/seen-${role}"`);
        return verdict(0.9);
      },
    },
  });
  project.write({ 'new.txt': 'new\n' });
  const isPrivate = 'test "$(ls -ld .. | cut -c5-10)" = ------';
  const { exitCode } = await project.enbanc('review', '--check', RED_IF_HIDDEN, '--check', isPrivate);
  const { id } = await project.status();
  const [folder, ...beside] = readFileSync(join(project.stage, 'seen-standard'), 'utf8').split('\n');

  expect([exitCode, folder]).toEqual([
    0,
    join(realpathSync(project.stage), 'enbanc-work/copies', id, 'standard'),
  ]);
  expect(beside.includes('adversarial')).toBe(sandboxFault() !== null);
  expect(existsSync(join(project.stage, 'enbanc-work'))).toBe(false);
});

test('a worktree lies there too, and clean finds it whatever the environment has become', async () => {
  const project = withDefaultHome();
  expect((await project.run('--worktree')).exitCode).toBe(0);
  const { id, dir } = await project.status();
  expect(dir).toBe(join(realpathSync(project.stage), 'enbanc-work/worktrees', id));

  project.git('merge', `enbanc/${id}`);
  const env = { ...project.env, ENBANC_HOME: join(project.stage, '.local/state/enbanc') };
  await project.enbancWith({ env }, 'clean', '--yes');
  expect(existsSync(join(project.stage, 'enbanc-work'))).toBe(false);
});

test('a check cannot write into a judge’s copy', async ({ skip }) => {
  skip(sandboxFault() !== null);
  const project = withDefaultHome();
  project.write({ 'new.txt': 'new\n' });

  expect((await project.enbanc('review', '--check', '! mkdir -p ../standard/planted')).exitCode).toBe(0);
});

test.each(['touch', 'git init -q'])('what the user has made there with %s is left alone', async (command) => {
  const project = makeProject({ env: { ENBANC_HOME: undefined } });
  execSync(`${command} enbanc-work`, { cwd: project.stage });

  expect((await project.run('--worktree')).exitCode).toBe(0);
  expect((await project.status()).dir).toContain('/.local/state/enbanc/worktrees/');
});
