import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandboxFault } from '../../runners/sandbox/bubblewrap.ts';
import { makeProject } from '../support/project.ts';
import { KEY } from '../support/terminal.ts';
import { rigAgents } from './rig.ts';
import { expectSandboxedSuite, RUN_SUITE, SUITE_FILES } from './suite.ts';

const ROLES = ['actor', 'standard', 'adversarial', 'meta'];
const WATCHED = ['run', 'Write the answer', '--yes', '--pause-on', 'gate'];

/** Agents in the order of the roles; the last takes the rest. The mock knows a role by the model it asks for. */
function seating(...agents) {
  return ROLES.flatMap((role, index) => {
    const agent = agents[index] ?? agents.at(-1);
    return ['--agent', `${role}=${agent}:${agent === 'opencode' ? 'mock/' : ''}${role}`];
  });
}

/** The actor writes a draft, and the final text only once a judge's words have reached it. */
function twoIterations({ model: role, body }) {
  if (role === 'meta') return { text: '{"verdict_quality": "sound", "bias_detected": false}' };
  if (role === 'actor') {
    if (body.includes('edit-has-run')) return { text: 'I wrote answer.txt.' };
    const text = body.includes('Still a draft') ? 'final' : 'draft';
    return { text: 'Editing.', shell: `${RUN_SUITE}; echo ${text} > answer.txt && echo edit-has-run` };
  }
  if (role === 'adversarial' && !body.includes('probe-has-run')) {
    return { shell: `${RUN_SUITE}; sed s/^/probe-has-run:/ answer.txt` };
  }
  const isFinal = body.includes(role === 'adversarial' ? 'probe-has-run:final' : '+final');
  const score = isFinal ? 0.9 : 0.4;
  const verdict = {
    score,
    passed: isFinal,
    criterion_scores: { correctness: score, completeness: score, safety: score, clarity: score },
    feedback_summary: isFinal ? 'It is final.' : 'Still a draft.',
  };
  return { text: `Here is my verdict.\n\`\`\`json\n${JSON.stringify(verdict)}\n\`\`\`` };
}

test.each(
  [
    ['claude', 'codex'],
    ['codex', 'claude'],
    ['gemini', 'opencode'],
    ['opencode', 'gemini'],
    ['codex', 'gemini', 'opencode', 'claude'],
  ].map((agents) => [agents]),
)('%j, as the actor and then the judges, complete two iterations and change a file', async (agents) => {
  const { env } = await rigAgents(twoIterations);
  const project = makeProject({ env, files: SUITE_FILES });

  const { exitCode, stdout } = await project.run(...seating(...agents), '--check', 'test -f README.md');

  expect(exitCode, stdout).toBe(0);
  expect(project.read('answer.txt')).toBe('final\n');
  expect(project.git('status', '--porcelain')).toBe('?? answer.txt');
  // Two OpenCodes that start together in a new home can race to create its database. The retry covers that.
  const crashes = project.events('turn.failed').map(({ failure }) => failure.message);
  expect(crashes.filter((message) => message !== 'opencode exited with code 1.')).toEqual([]);
  expect((await project.status()).gates).toMatchObject([{ reason: 'low_score' }, { passed: true }]);
  expectSandboxedSuite(env, ['actor', 'adversarial']);
});

test.skipIf(sandboxFault()).each([
  ['claude', 'claude'],
  ['codex', 'codex'],
  ['gemini', 'gemini'],
  ['opencode', 'claude'],
])('with the actor on %s, a judge on %s finds no transcript but its own', async (actor, judges) => {
  const search = `grep -rhao 'thought-of-[a-z]*-end' ~ >"$TMPDIR/found"; `;
  const { env } = await rigAgents((request) => {
    const { text = '', shell } = twoIterations(request);
    // The actor's last words and the meta-judge's may be quoted in a brief.
    const isPrivate = request.model === 'actor' ? shell : request.model !== 'meta';
    return {
      text: isPrivate ? `thought-of-${request.model}-end\n${text}` : text,
      shell: shell && request.model === 'adversarial' ? search + shell : shell,
    };
  });
  const project = makeProject({ env, files: SUITE_FILES });

  const { exitCode, stdout } = await project.run(...seating(actor, judges));

  expect(exitCode, stdout).toBe(0);
  const found = readFileSync(join(env.TMPDIR, 'found'), 'utf8').trim().split('\n');
  expect(new Set(found)).toEqual(new Set(['thought-of-adversarial-end']));
});

test('with no config, the judges come from another vendor than the actor, and doctor finds every version', async () => {
  const { env } = await rigAgents([{ text: 'unused' }]);
  const project = makeProject({ env, files: { 'enbanc.toml': '' } });

  const { plan } = await project.json('run', 'task', '--dry-run');
  expect(plan.seats.map(({ agent }) => agent)).toEqual(['claude', 'codex', 'codex', 'codex']);
  const { exitCode, stdout } = await project.enbanc('doctor');
  expect(exitCode, stdout).toBe(0);
  expect(stdout).toMatch(/claude.*\d+\.\d+\.\d+[\s\S]*codex.*\d+\.\d+\.\d+/);
});

test('a budget pauses the run on the cost that Claude Code reports, and a higher one lets it finish', async () => {
  const { env } = await rigAgents((request) =>
    twoIterations(request.model.includes('sonnet') ? { ...request, model: 'actor' } : request),
  );
  const project = makeProject({ env });

  expect(
    (await project.run(...seating('claude', 'codex'), '--agent', 'actor=claude:sonnet', '--budget', '0.0001'))
      .exitCode,
  ).toBe(5);
  expect(project.events('turn.started')).toHaveLength(1);
  expect((await project.enbanc('resume', '--budget', '5')).exitCode).toBe(0);
  expect((await project.enbanc('report')).stdout).toMatch(/\$0\.00\d+ \+ unknown/);
});

test('a pane’s title warns when another model answers than the one asked for', async () => {
  const { env } = await rigAgents((request) => ({
    ...twoIterations(request),
    ...(request.model === 'actor' && { model: 'claude-haiku-4' }),
  }));
  const terminal = makeProject({ env }).open([...WATCHED, ...seating('claude')], { cols: 200, rows: 50 });

  await terminal.sees(/1 actor · ! claude-haiku-4, not actor/);
  await terminal.sees('actor asked for actor, but claude-haiku-4');
});

test.each(['claude', 'codex'])(
  'a message to %s interrupts its turn and resumes its conversation',
  async (agent) => {
    const { env, model } = await rigAgents((request) => {
      if (request.model !== 'actor' || request.body.includes('Use tabs')) return twoIterations(request);
      return request.body.includes('first thought')
        ? { hang: true }
        : { text: 'My first thought.', shell: 'echo first thought' };
    });
    const project = makeProject({ env });
    const terminal = project.open([...WATCHED, ...seating(agent)]);
    await terminal.sees('$ echo first thought');
    await expect.poll(() => model.requests).toHaveLength(2);

    terminal.press(KEY.enter);
    await terminal.sees('Message to actor');
    terminal.press('Use tabs', KEY.enter);
    await terminal.sees('paused at the gate');

    const resumed = model.requests.find(({ body }) => body.includes('Use tabs'));
    expect(resumed.body).toContain('My first thought.');
    expect(project.read('answer.txt')).toBe('draft\n');
  },
);

const INTERACTIVE = { roles: { actor: { mode: 'interactive' } } };

test.each(['claude', 'codex'])(
  'the TUI of %s takes a correction typed into its pane in the cockpit',
  async (agent) => {
    const { env, model, trust } = await rigAgents((request) =>
      request.model !== 'actor' || request.body.includes('Use tabs')
        ? twoIterations(request)
        : { shell: 'until [ -f "$HOME/carry-on" ]; do sleep 0.1; done' },
    );
    const project = makeProject({ env, config: INTERACTIVE });
    trust(project.dir);
    const terminal = project.open([...WATCHED, ...seating(agent)]);
    await expect.poll(() => model.requests).toHaveLength(1);
    await terminal.sees('until [');

    terminal.press(KEY.enter, '\x1b[200~Use tabs\x1b[201~');
    await terminal.sees('Use tabs');
    terminal.press(KEY.enter, KEY.leavePane);
    await terminal.seesNo('Typing into');
    writeFileSync(join(env.HOME, 'carry-on'), '');

    await terminal.sees('paused at the gate');
    expect(project.read('answer.txt')).toBe('draft\n');
    expect(project.events('turn.failed')).toEqual([]);
  },
);

test('a trust dialog ends a headless run with its reason, and shows as needing you in a terminal', async () => {
  const { env, model } = await rigAgents(twoIterations);
  const project = makeProject({ env, config: { ...INTERACTIVE, limits: { quiet: '3s' } } });

  const { exitCode, stdout } = await project.run(...seating('claude'));
  expect(exitCode, stdout).toBe(3);
  expect(stdout).toContain('Resume in a terminal');

  await project.open(['resume']).sees(/1 needs you[\s\S]*trust/i);
  expect(model.requests).toEqual([]);
});
