import { expect, test } from 'vitest';
import { sandboxFault } from '../../runners/sandbox/bubblewrap.ts';
import { makeProject } from '../support/project.ts';
import { rigAgents } from './rig.ts';

const RULES = '[[allow]]\ncommand = "cp"\n\n[[allow]]\ncommand = "mkdir"\n';

/** Each job runs one command, and replies once the request shows it. */
function answer({ body }) {
  const [, job] = [...body.matchAll(/# You are the \w+: (\w+), cycle/g)].at(-1) ?? [];
  const turn = body.slice(body.lastIndexOf('# You are the '));
  const artifact = /(?:Write|task in) `(docs\/[\w-]+\.md)`/.exec(turn)?.[1];
  const steps = {
    request: [`mkdir -p docs && cp README.md work.txt && cp README.md ${artifact}`, { artifact }],
    verify: ['triad note looking; mkdir -p test && cp README.md test/probe.txt', {}],
    result: [`cp README.md ${artifact}`, { artifact, must_fix: false }],
    close: [`cp README.md ${artifact}`, { artifact, commit_message: 'Add the work' }],
  };
  if (!steps[job]) return { text: 'Nothing to do.' };
  const [command, reply] = steps[job];
  if (!turn.includes(`ran-${job}`)) return { shell: `${command} && echo ran-${job}` };
  return { text: JSON.stringify({ ...reply, aside: `remembered-from-${job}` }) };
}

test.each([
  ['claude', 'codex'],
  ['codex', 'claude'],
])('%s works and %s reviews, through one cycle to its commits', async (worker, reviewer) => {
  const { env, model } = await rigAgents(answer);
  const project = makeProject({ env, files: { '.triad.toml': RULES } });
  const seating = [
    '--agent',
    `worker=${worker}:mock-worker`,
    '--agent',
    `reviewer=${reviewer}:mock-reviewer`,
  ];
  const { exitCode, stdout } = await project.run('--protocol', 'triad', ...seating);

  expect({ exitCode, stdout }).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining('Cycle 1 is closed'),
  });
  expect(project.git('log', '--format=%s', 'HEAD~1')).toBe('Add the work\nStart');
  expect(project.git('show', '--name-only', '--format=', 'HEAD~1')).toBe('test/probe.txt\nwork.txt');
  const { body } = model.requests.findLast((request) => request.model === 'mock-reviewer');
  expect(body).toContain('remembered-from-verify');
  expect(body).not.toContain('remembered-from-request');
  // Where Codex runs in its own sandbox, that keeps it from the host.
  if (reviewer === 'codex' && sandboxFault()) expect(body).toContain('no note was left');
  else expect((await project.enbanc('triad', 'note')).stdout).toBe('reviewer: looking');
});
