import { expect, test } from 'vitest';
import { proposeCheck } from '../../src/workspace/test-command.ts';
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
  expect(proposeCheck(dir)).toBe(command);
});

test("a workspace's package uses the package manager of the workspace", () => {
  const { dir } = makeRepository({ 'pnpm-lock.yaml': '', 'app/package.json': manifest('vitest') });
  expect(proposeCheck(`${dir}/app`)).toBe('pnpm test');
});
