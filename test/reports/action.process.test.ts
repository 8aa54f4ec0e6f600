import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { ENBANC, makeProject, readLines } from '../support/project.ts';
import { makeFolder } from '../support/repository.ts';

const { steps } = parse(readFileSync('action.yml', 'utf8')).runs;
const { jobs } = parse(readFileSync('examples/workflows/review.yml', 'utf8'));

/** Plays a run in place of a pull request's review, and posts nothing. Every other command is the real one. */
const STAND_IN = `
const { appendFileSync, readdirSync } = require('node:fs');
const args = process.argv.slice(2);
const { CALLS, ENBANC_HOME, GH_TOKEN, GITHUB_OUTPUT, REFUSES } = process.env;
const files = args.includes('--post') ? readdirSync(ENBANC_HOME + '/runs/' + args[1]) : undefined;
appendFileSync(CALLS, JSON.stringify({ args, files, GH_TOKEN, GITHUB_OUTPUT }) + '\\n');
if (files || REFUSES) process.exit(files ? 0 : 2);
const real = args[0] === 'review' ? ['run', 'Work', '--headless', '--max-iterations', '1'] : args;
process.exit(require('node:child_process').spawnSync(process.execPath, [${JSON.stringify(ENBANC)}, ...real], { stdio: 'inherit' }).status);
`;

/** A job's machine, on which a step runs as the runner would run it, given what its expressions come to. */
function makeJob({ dir = makeFolder(), env = { PATH: process.env.PATH } } = {}) {
  const temp = makeFolder();
  const at = (name) => join(temp, name);
  mkdirSync(at('action/dist'), { recursive: true });
  writeFileSync(at('action/dist/enbanc.cjs'), STAND_IN);
  const known = {
    'github.action_path': at('action'),
    'github.event.pull_request.number': '7',
    'github.repository': 'ann/shop',
  };
  const play = (name, given = {}, more = {}) => {
    const step = steps.find((each) => each.name === name);
    const filled = Object.entries(step.env).map(([variable, value]) => [
      variable,
      value.replace(/\$\{\{ (.*?) \}\}/, (_, expression) => ({ ...known, ...given })[expression] ?? ''),
    ]);
    const files = { GITHUB_OUTPUT: at('output'), GITHUB_STEP_SUMMARY: at('summary'), CALLS: at('calls') };
    return execa('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run], {
      cwd: dir,
      env: { ...env, ...files, RUNNER_TEMP: temp, ...Object.fromEntries(filled), ...more },
      extendEnv: false,
      reject: false,
      stdin: 'ignore',
    });
  };
  const read = (name) => readFileSync(at(name), 'utf8');
  const outputs = () =>
    Object.fromEntries([...read('output').matchAll(/^(\w+)=(.*)$/gm)].map((match) => match.slice(1)));
  return { at, play, read, outputs, calls: () => readLines(at('calls')) };
}

test('a failed review is reported and fails its step, and another job posts from the journal alone', async () => {
  const review = makeJob(makeProject({ config: { checks: ['test ! -e work.txt'] } }));
  const { exitCode, stdout } = await review.play('Review');
  expect(stdout).toContain('::error title=Red check::test ! -e work.txt (exit 1)');
  expect(exitCode).toBe(1);
  expect(review.calls()[0]).toEqual({ args: ['review', '--pr', '7', '--headless'] });
  expect(review.read('summary')).toContain('## Enbanc: failed');
  const { result, run, journal, sarif } = review.outputs();
  expect(result).toBe('failed');
  expect(JSON.parse(readFileSync(sarif, 'utf8')).version).toBe('2.1.0');

  const post = makeJob();
  const inputs = { 'inputs.mode': 'post', 'inputs.run': run, 'inputs.github-token': 'secret' };
  const checked = await post.play('Check the inputs', { ...inputs, "inputs.github-token != ''": 'true' });
  expect(checked.exitCode).toBe(0);
  cpSync(dirname(journal), post.at('enbanc-artifact'), { recursive: true });
  expect((await post.play('Post', inputs)).exitCode).toBe(0);
  expect(post.calls()).toMatchObject([
    { args: ['report', run, '--post', '--pr', '7'], files: ['journal.jsonl'], GH_TOKEN: 'secret' },
  ]);
  expect(existsSync(post.at('enbanc-artifact'))).toBe(false);
});

test('a review that never began is no pass, and forks take a yes', async () => {
  const job = makeJob();
  const { exitCode, stdout } = await job.play('Review', { 'inputs.allow-forks': 'true' }, { REFUSES: '1' });
  expect([exitCode, job.outputs()]).toEqual([2, { result: 'none' }]);
  expect(stdout).toContain('::error title=Enbanc::Nothing was reviewed');
  expect(job.calls()[0].args).toContain('--yes');
});

test.each([
  [{ 'inputs.mode': 'review' }, { GH_TOKEN: 'secret' }, 'no GitHub token'],
  [{ 'inputs.mode': 'review', 'github.event.pull_request.number': '' }, {}, 'pull_request event'],
  [{ 'inputs.mode': 'post', 'inputs.run': '../up' }, {}, 'set run'],
  [{ 'inputs.mode': 'post', 'inputs.run': 'r-1' }, {}, 'set github-token'],
  [{ 'inputs.mode': 'both' }, {}, 'review or post'],
])('the inputs %j with %j are refused', async (inputs, env, message) => {
  const { exitCode, stdout } = await makeJob().play('Check the inputs', inputs, env);
  expect([exitCode, stdout]).toEqual([2, expect.stringContaining(message)]);
});

test('no expression is pasted into a script, and the token and the change’s code are in different jobs', () => {
  const all = [...steps, ...jobs.review.steps, ...jobs.post.steps];
  expect(all.filter(({ run }) => run?.includes('${{'))).toEqual([]);
  expect(jobs.review.permissions).toEqual({ contents: 'read' });
  expect(jobs.review.steps[0].with['persist-credentials']).toBe(false);
  expect(JSON.stringify(jobs.review)).not.toMatch(/token/i);
  expect(JSON.stringify(jobs.post)).not.toMatch(/checkout|secrets/);
});
