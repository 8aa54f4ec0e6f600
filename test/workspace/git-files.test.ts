import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findGitFiles } from '../../src/host/sandbox/git-files.ts';
import { makeRepository } from '../support/repository.ts';

test.each([
  ['its config', 'config', {}],
  ['an included file that did not exist', 'later', { '.git/config': '[include]\npath = later\n' }],
])('the hooks that the sandbox protects follow a change to %s', (_, file, before) => {
  const repository = makeRepository({ a: '' });
  repository.write(before);
  const hooks = join(repository.dir, 'moved');
  for (let time = 0; time < 3; time++) expect(findGitFiles(repository.dir).hooks).not.toContain(hooks);
  repository.write({ [`.git/${file}`]: '[core]\nhooksPath = moved\n' });
  expect(findGitFiles(repository.dir).hooks).toContain(hooks);
});
