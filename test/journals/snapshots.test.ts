import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';
import { openFolder } from '../support/repository.ts';

const stored = (name) => readFileSync(join(import.meta.dirname, 'v1-with-refs', name), 'utf8');

// Version 1 kept a run's snapshots under refs/enbanc/ in the repository. This is such a run: rejected after two iterations.
test('a run whose snapshots are refs in the repository rewinds, restores, resumes and is cleaned', async () => {
  const project = makeProject();
  execFileSync('git', ['fast-import', '--quiet', '--force'], {
    cwd: project.dir,
    input: stored('repository.export'),
  });
  project.git('reset', '--quiet', '--hard', 'main');
  project.write({ 'draft.txt': 'draft\n', 'only-in-1.txt': '1\n', 'only-in-2.txt': '2\n' });
  const journal = stored('journal.txt')
    .replaceAll('"/project', `"${project.dir}`)
    .replaceAll('"/records', `"${project.home}`);
  const { run } = JSON.parse(journal.split('\n')[0]);
  openFolder(project.home).write({ [`runs/${run}/journal.jsonl`]: journal });

  expect((await project.enbanc('rewind', '1', '--run', run)).exitCode).toBe(0);
  expect(existsSync(join(project.dir, 'only-in-2.txt'))).toBe(false);
  await project.enbanc('continue', '--run', run);
  expect((await project.enbanc('resume', run)).exitCode).toBe(0);
  expect((await project.enbanc('clean', '--yes', '--run', run)).stdout).toContain('only-in-2.txt');

  await project.enbanc('restore', '2', 'only-in-2.txt', '--run', run);
  expect(project.read('only-in-2.txt')).toBe('2\n');
  project.commit('Keep it all');
  await project.enbanc('clean', '--yes', '--run', run);
  expect(project.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
  expect(existsSync(join(project.home, 'runs', run))).toBe(false);
});
