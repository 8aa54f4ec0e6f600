import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';
import { makeFolder } from '../support/repository.ts';

const withConfig = (text) => ({ 'enbanc.toml': text });

test.each([
  ['broken TOML', withConfig('checks = ["a"\nprotocol'), ['task'], /enbanc\.toml:2:\d+: .*Mend/],
  [
    'a misspelt key',
    withConfig('[limits]\nturns = "5m"'),
    ['task'],
    /enbanc\.toml:2: limits: unknown key "turns"\. Did you mean "turn"/,
  ],
  [
    'a wrong type',
    withConfig('checks = "npm test"'),
    ['task'],
    /checks: found "npm test"\. Change it to a list/,
  ],
  [
    'a duration with no unit',
    withConfig('limits.turn = 30'),
    ['task'],
    /limits\.turn: found 30\. Write a duration/,
  ],
  [
    'a bad protocol setting',
    withConfig('[tribunal]\nmax_iterations = 0'),
    ['task'],
    /tribunal\.max_iterations/,
  ],
  [
    'a missing config',
    {},
    ['task', '--config', 'nowhere.toml'],
    /nowhere\.toml cannot be read.*Check the path/,
  ],
  [
    'an unknown agent',
    {},
    ['task', '--agent', 'actor=cladue'],
    /"cladue" of actor is unknown\. Did you mean "claude"/,
  ],
  [
    'a missing program',
    withConfig('agents.mine.command = ["no-such"]\nroles.default.agent = "mine"'),
    ['task'],
    /"no-such", which was not found\. Install/,
  ],
  ['an unknown role', {}, ['task', '--agent', 'judge=cast'], /no role "judge"\. Use one of: actor/],
  ['an unknown protocol', {}, ['task', '--protocol', 'tribunel'], /Did you mean "tribunal"/],
  ['an unknown rubric', {}, ['task', '--rubric', 'strictest'], /strictest/],
  ['an empty task', {}, ['  '], /The task is empty\. Say what to do/],
  ['no task', {}, [], /The task is empty\. Say what to do/],
  ['an empty check', {}, ['task', '--check', ''], /Give a shell line/],
  ['a bad number', {}, ['task', '--max-iterations', 'many'], /Give a whole number/],
])('%s gets one clear message and exit 2, and changes nothing', async (_, files, args, message) => {
  const project = makeProject({ files });
  const gitFiles = () => readdirSync(`${project.dir}/.git`, { recursive: true }).sort();
  const before = gitFiles();

  const { exitCode, stdout, stderr } = await project.enbanc('run', ...args);

  expect({ exitCode, stdout }).toEqual({ exitCode: 2, stdout: '' });
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
  expect(existsSync(project.home)).toBe(false);
  expect(gitFiles()).toEqual(before);
  expect(project.git('status', '--porcelain')).toBe('');
});

test('a folder that is not a repository gets the way forward, and stays empty', async () => {
  const project = makeProject();
  const cwd = makeFolder();

  const { exitCode, stderr } = await project.enbancWith({ cwd }, 'run', 'task');

  expect(exitCode).toBe(2);
  expect(stderr).toMatch(/is not in a git repository.*Run `git init`/);
  expect(readdirSync(cwd)).toEqual([]);
  expect(existsSync(project.home)).toBe(false);
});

test('a dry run shows the plan and starts nothing', async () => {
  const project = makeProject();
  const { exitCode, stdout } = await project.enbancWith(
    { stdin: 'pipe', input: 'From standard input\r\n' },
    'run',
    '--task-file',
    '-',
    '--dry-run',
  );

  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/task: From standard input\n[\s\S]*adversarial +cast/);
  expect(existsSync(project.home)).toBe(false);
});
