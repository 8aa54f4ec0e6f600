import { expect, test } from 'vitest';
import { proposeBuild, proposeChecks } from '../../src/evidence/test-command.ts';
import { makeRepository } from '../support/repository.ts';

const manifest = (test, rest = {}) => JSON.stringify({ scripts: { test }, ...rest });

test.each([
  ['npm test', { 'package.json': manifest('vitest') }],
  ['npm test', { 'package.json': manifest('echo start && vitest') }],
  ['pnpm test', { 'package.json': manifest('vitest'), 'pnpm-lock.yaml': '' }],
  ['yarn test', { 'package.json': manifest('jest', { packageManager: 'yarn@4.1.0' }) }],
  ['bun run test', { 'package.json': manifest('vitest'), 'bun.lock': '' }],
  ['cargo test', { 'Cargo.toml': '[package]', 'package.json': '{' }],
  ['cargo test --workspace', { 'Cargo.toml': '[workspace]' }],
  ['go test ./...', { 'go.mod': '' }],
  ['python3 -m pytest', { 'tests/test_app.py': '' }],
  ['python3 -m unittest discover -s tests', { 'tests/test_app.py': 'class T(unittest.TestCase): pass' }],
  ['python3 -m pytest', { 'test_a.py': 'class T(TestCase): pass', 'test_b.py': 'def test_b(): pass' }],
  ['uv run pytest', { 'pyproject.toml': '[tool.pytest.ini_options]', 'uv.lock': '' }],
  ['.venv/bin/python -m pytest', { 'pytest.ini': '', '.venv/bin/python': '' }],
  ['./mvnw test', { 'pom.xml': '', mvnw: '' }],
  ['gradle test', { 'build.gradle.kts': '' }],
  ['bundle exec rspec', { Gemfile: '', '.rspec': '' }],
  ['rake test', { Rakefile: 'Rake::TestTask.new' }],
  ['make test', { Makefile: 'all:\ntest: all\n\t./run' }],
  [null, { 'package.json': manifest('echo "Error: no test specified" && exit 1') }],
  [null, { Makefile: 'test := 1\ntest-data:', 'pyproject.toml': '[project]' }],
])('%s is proposed for %j', (command, files) => {
  const { dir, write } = makeRepository();
  write(files);
  expect(proposeChecks(dir)).toEqual(command ? [command] : []);
});

test("a workspace's package uses the package manager of the workspace", () => {
  const { dir } = makeRepository({ 'pnpm-lock.yaml': '', 'app/package.json': manifest('vitest') });
  expect(proposeChecks(`${dir}/app`)).toEqual(['pnpm test']);
});

test.each([
  [['npm test', 'cargo test'], { 'package.json': manifest('vitest'), 'Cargo.toml': '' }],
  [
    ['cd ./apps/web && npm test', "cd './the api' && go test ./..."],
    { 'apps/web/package.json': manifest('jest'), 'the api/go.mod': '', 'examples/a/go.mod': '' },
  ],
  [['npm test'], { 'package.json': manifest('turbo test'), 'web/package.json': manifest('jest') }],
  [['go test ./...'], { 'go.mod': '', Makefile: 'test:\n\tgo test ./...' }],
  [['go test ./...', 'make test'], { 'go.mod': '', Makefile: 'test:\n\tbats e2e' }],
])('every suite is proposed once: %j', (commands, files) => {
  expect(proposeChecks(makeRepository(files).dir)).toEqual(commands);
});

test.each([
  ['yarn run build', { 'package.json': '{"scripts": {"build": "tsc"}}', 'yarn.lock': '' }],
  ['make all', { Makefile: 'all: app\n' }],
  [null, { 'package.json': manifest('jest'), Makefile: 'build := out\n' }],
])('the build is %s for %j', (command, files) => {
  expect(proposeBuild(makeRepository(files).dir)).toBe(command);
});
