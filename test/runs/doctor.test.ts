import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { examineNode } from '../../src/cli/doctor/machine.ts';
import { makeMachine, TWO_AGENTS } from '../support/machine.ts';
import { copyBuild, isRunning } from '../support/project.ts';
import { makeFolder, openFolder } from '../support/repository.ts';

test('on a sound machine it says who plays and who sees the code, and changes nothing', async () => {
  const machine = makeMachine({
    programs: { ...TWO_AGENTS, claude: 'echo "$@" >> "$HOME/calls"; echo 2.1.0' },
  });
  const { stdout, exitCode } = await machine.enbanc('doctor');
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/✓ git +\d+\.\d+/);
  expect(stdout).toMatch(/✓ pty +opened/);
  expect(stdout).toMatch(/✓ codex +0\.9\.1/);
  expect(stdout).toMatch(/✓ actor +claude, code goes to Anthropic/);
  expect(stdout).toMatch(/✓ adversarial +codex, code goes to OpenAI/);
  expect(stdout).toMatch(/logins +not tried on a model/);
  expect(stdout).toMatch(/A run can start here\.$/);
  expect(new Set(machine.home.read('calls').trim().split('\n'))).toEqual(
    new Set(['--version', 'auth status --json']),
  );
  expect(readdirSync(machine.home.dir)).toEqual(['bin', 'calls']);
  expect(machine.git('status', '--porcelain')).toBe('');
});

test('with no agent it exits 4 and says how to install one', async () => {
  const { stdout, exitCode } = await makeMachine({ programs: {} }).enbanc('doctor');
  expect(exitCode).toBe(4);
  expect(stdout).toMatch(/codex +not installed\. Install: npm install -g @openai\/codex/);
  expect(stdout).toMatch(/✗ roles +no agent can play actor/);
});

test('a program of the user’s own is enough', async () => {
  const files = { 'enbanc.toml': 'agents.mine.command = ["mine"]\nroles.default.agent = "mine"' };
  const report = await makeMachine({ programs: { mine: '' }, files }).json('doctor');
  expect(report).toMatchObject({ v: 1, ok: true, fault: null });
  expect(report.roles[0]).toEqual({ role: 'actor', agent: 'mine', model: null, provider: null });
});

test('it names the test command that a run would find by itself', async () => {
  const files = { 'package.json': '{"scripts": {"test": "node --test"}}' };
  const machine = makeMachine({ programs: TWO_AGENTS, files });
  expect((await machine.enbanc('doctor')).stdout).toMatch(/✓ checks +npm test \(found in the project/);
  expect((await machine.json('run', 'A task', '--dry-run')).plan.checks).toEqual(['npm test']);
});

test('Antigravity is marked as never run, and so is an ACP agent that is installed', async () => {
  const { stdout } = await makeMachine({
    programs: { ...TWO_AGENTS, agy: 'echo 1.2.3', copilot: '' },
  }).enbanc('doctor');
  expect(stdout).toMatch(/! antigravity +\(never run by us\) 1\.2\.3/);
  expect(stdout).toMatch(/copilot +\(never run by us\) .*over the Agent Client Protocol/);
  expect(stdout.match(/never run/g)).toHaveLength(2);
});

test.each([
  ['bad TOML', 'checks = [', /✗ config .*enbanc.toml:1/],
  ['a misspelt key', 'cheks = []', /✗ config .*Did you mean "checks"/],
  ['an unknown agent', 'roles.meta.agent = "codx"', /✗ meta .*Did you mean "codex"/],
  ['an unknown fallback', 'roles.meta.fallback = ["claud"]', /✗ meta .*Did you mean "claude"/],
  ['a missing skill', 'roles.meta.skills = ["audit"]', /✗ config .*no skill "audit"/],
])('a config with %s exits 2', async (_, toml, line) => {
  const { stdout, exitCode } = await makeMachine({ files: { 'enbanc.toml': toml } }).enbanc('doctor');
  expect(stdout).toMatch(line);
  expect(exitCode).toBe(2);
});

test('skills, fallbacks and warnings are shown, and stop nothing', async () => {
  const { stdout, exitCode } = await makeMachine({
    files: { 'enbanc.toml': 'roles.actor = { skills = ["plan"], fallback = ["codex"] }\n[roles.standrd]' },
    userFiles: {
      '.claude/skills/plan/SKILL.md': 'Plan first.',
      '.config/opencode/oh-my-opencode.json': '{"agents": {"sisyphus-junior": {"model": "a/b"}}}',
    },
  }).enbanc('doctor');
  expect(stdout).toMatch(/✓ skill +plan, for actor: .*\.claude\/skills\/plan/);
  expect(stdout).toMatch(/at a rate limit codex, code goes to OpenAI/);
  expect(stdout).toMatch(/! config .*Did you mean "standard"/);
  expect(stdout).toMatch(/! opencode .*oh-my-opencode.json sets sisyphus-junior to a\/b/);
  expect(exitCode).toBe(0);
});

test('an agent that cannot start is a problem only when it has a seat', async () => {
  const machine = makeMachine({
    programs: { ...TWO_AGENTS, codex: 'printf "\\033]0;x\\007no binary" >&2; exit 1' },
  });
  const seated = await machine.enbanc('doctor');
  expect(seated.stdout).toMatch(/✗ codex .*does not start \(no binary\)/);
  expect(seated.exitCode).toBe(4);
  machine.write({ 'enbanc.toml': 'roles.default.agent = "claude"' });
  expect(await machine.enbanc('doctor')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/! codex/),
  });
});

test('agents are asked side by side, and one that hangs is ended with its children', async () => {
  const machine = makeMachine({
    programs: {
      claude: 'until [ -s "$HOME/pid" ]; do /bin/sleep 0.1; done; echo 2.1.0',
      codex: '/bin/sleep 600 & echo $! > "$HOME/pid"; wait',
    },
  });
  const { stdout } = await machine.enbanc('doctor');
  expect(stdout).toMatch(/✓ claude +2\.1\.0/);
  expect(stdout).toMatch(/! codex +no answer in 10s/);
  await expect.poll(() => isRunning(Number(machine.home.read('pid')))).toBe(false);
});

test('outside a repository a sound machine exits 0', async () => {
  const { stdout, exitCode } = await makeMachine().enbancWith({ cwd: makeFolder() }, 'doctor');
  expect(stdout).toMatch(/! repository +none here/);
  expect(exitCode).toBe(0);
});

test('a missing git and a records folder that cannot be made are both reported', async () => {
  const machine = makeMachine();
  machine.home.write({ 'bin/git': null });
  const env = { ENBANC_HOME: join(machine.dir, 'README.md', 'records') };
  const { stdout, exitCode } = await machine.enbancWith({ env }, 'doctor');
  expect(stdout).toMatch(/✗ git +not on the PATH/);
  expect(stdout).toMatch(/✗ records .*set ENBANC_HOME/);
  expect(exitCode).toBe(4);
});

test.each([
  ['is missing', {}],
  [
    'cannot spawn',
    {
      'node_modules/node-pty/index.js': 'exports.spawn = () => { throw new Error("posix_spawnp failed"); };',
    },
  ],
])('an install whose node-pty %s still gets the whole report', async (_, files) => {
  const install = openFolder(makeFolder());
  install.write({ 'package.json': '{"type": "module"}', ...files });
  const program = copyBuild(join(install.dir, 'dist'));
  const { stdout, exitCode } = await makeMachine().enbancWith({ program }, 'doctor');
  expect(stdout).toMatch(/✗ pty +no terminal can be opened \(.*(node-pty|posix_spawnp)/);
  expect(stdout).toMatch(/✓ actor/);
  expect(exitCode).toBe(4);
});

test('versions of Node are compared as numbers', () => {
  const statuses = ['20.9.0', '20.19.0', '100.0.0'].map((version) => examineNode(version).status);
  expect(statuses).toEqual(['problem', 'ok', 'ok']);
});
