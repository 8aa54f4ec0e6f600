import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { RunShell } from '../../src/host/workspace/shell.ts';
import { RunRecords } from '../../src/runs/records.ts';
import { makeFolder, makeRepository, openFolder } from '../support/repository.ts';
import { makeCopy, shell } from './fixtures.ts';

afterEach(() => void vi.unstubAllEnvs());

/** A project in `api/` with an editable install elsewhere, and stand-ins for the tools that say where. */
async function makeProject(file, setup = null, variable = null) {
  const repository = makeRepository({ 'api/pyproject.toml': '', [`api/${file}`]: '', 'api/src/app.py': '' });
  const outside = makeFolder();
  shell(outside, 'python3 -m venv --without-pip .');
  const link = join(shell(outside, 'echo lib/*/site-packages'), 'app.pth');
  openFolder(outside).write({
    [link]: `${repository.dir}/api/src\n`,
    [join(link, '../app-1.dist-info/RECORD')]: `${outside}/${link},,\n`,
  });
  const bin = makeFolder();
  for (const tool of ['poetry', 'pipenv']) {
    openFolder(bin).write({
      [tool]: `#!/bin/sh\necho "${tool} $PWD" >>${bin}/asked; echo A notice >&2; echo ${outside}`,
    });
    chmodSync(join(bin, tool), 0o755);
  }
  vi.stubEnv('PATH', [bin, process.env.PATH].join(delimiter));
  if (variable) vi.stubEnv(variable, outside);

  const lines = new RunShell(new RunRecords(join(makeFolder(), 'runs', 'one')), {
    repository: { root: repository.dir, subfolder: 'api' },
    workspace: { copy: [], setup },
    timeouts: { checkMs: 60_000 },
  });
  const { copy } = await makeCopy(repository, lines.wishes(new AbortController().signal));
  await copy.warm();
  const asked = () => (existsSync(`${bin}/asked`) ? readFileSync(`${bin}/asked`, 'utf8') : '');
  const inCopy = (line) => shell(join(copy.path, 'api'), line, lines.environment(copy.path));
  return { root: repository.dir, outside, link, copy, asked, inCopy };
}

test.each([
  ['poetry', 'poetry.lock'],
  ['pipenv', 'Pipfile'],
])('a copy gets its own copy of the environment that %s keeps elsewhere', async (tool, file) => {
  const { root, outside, link, copy, asked, inCopy } = await makeProject(file);
  await copy.warm();

  expect(asked()).toBe(`${tool} ${root}/api\n`);
  expect(inCopy('.venv/bin/python -Ic "import app; print(app.__file__)"')).toBe(
    `${copy.path}/api/src/app.py`,
  );
  expect(inCopy('cat .venv/.gitignore')).toBe('*');
  // Poetry begins an install so.
  inCopy('rm $(cut -d, -f1 .venv/lib/*/site-packages/app-1.dist-info/RECORD)');
  expect(readFileSync(join(outside, link), 'utf8')).toBe(`${root}/api/src\n`);
});

test("where the user has activated that environment, the copy's takes its place", async () => {
  const { outside, copy, inCopy } = await makeProject('poetry.lock');
  vi.stubEnv('VIRTUAL_ENV', outside);
  vi.stubEnv('PATH', [join(outside, 'bin'), process.env.PATH].join(delimiter));
  const own = join(copy.path, 'api/.venv');
  expect(inCopy('echo $VIRTUAL_ENV $(command -v python)')).toBe(`${own} ${own}/bin/python`);
});

test("uv is led to the copy's own version of the environment that its variable names", async () => {
  const { root, copy, inCopy } = await makeProject('uv.lock', null, 'UV_PROJECT_ENVIRONMENT');
  expect(inCopy('$UV_PROJECT_ENVIRONMENT/bin/python -Ic "import app; print(app.__file__)"')).toBe(
    `${copy.path}/api/src/app.py`,
  );
  vi.stubEnv('UV_PROJECT_ENVIRONMENT', join(root, 'env'));
  expect(inCopy('echo $UV_PROJECT_ENVIRONMENT')).toBe(join(copy.path, 'env'));
});

test.each([
  ['a project of another tool', 'uv.lock', null],
  ['a project with a set-up command', 'poetry.lock', 'true'],
])('no tool is asked about %s', async (_, file, setup) => {
  expect((await makeProject(file, setup)).asked()).toBe('');
});
