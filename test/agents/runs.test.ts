import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';
import { KEY } from '../support/terminal.ts';
import { rigAgents } from './rig.ts';

const ROLES = ['actor', 'standard', 'adversarial', 'meta'];

/** Each role asks for a model named after it, which is how the mock tells them apart. */
function seating(actor, judges) {
  return ROLES.flatMap((role) => ['--agent', `${role}=${role === 'actor' ? actor : judges}:mock-${role}`]);
}

/** The actor writes a draft, and the final text only once a judge's words have reached it. */
function twoIterations({ model, body }) {
  if (model === 'mock-meta') return { text: '{"verdict_quality": "sound", "bias_detected": false}' };
  if (model === 'mock-actor') {
    if (body.includes('edit-has-run')) return { text: 'I wrote answer.txt.' };
    const text = body.includes('Still a draft') ? 'final' : 'draft';
    return { text: 'Editing.', shell: `echo ${text} > answer.txt && echo edit-has-run` };
  }
  if (model === 'mock-adversarial' && !body.includes('probe saw'))
    return { shell: 'echo "probe saw $(cat answer.txt)"' };
  const isFinal = body.includes(model === 'mock-adversarial' ? 'probe saw final' : '+final');
  const score = isFinal ? 0.9 : 0.4;
  const verdict = {
    score,
    passed: isFinal,
    criterion_scores: { correctness: score, completeness: score, safety: score, clarity: score },
    feedback_summary: isFinal ? 'It is final.' : 'Still a draft.',
  };
  return { text: `Here is my verdict.\n\`\`\`json\n${JSON.stringify(verdict)}\n\`\`\`` };
}

test.each([
  ['claude', 'codex'],
  ['codex', 'claude'],
])(
  '%s as the actor and %s as the judges complete two iterations and change a file',
  async (actor, judges) => {
    const { env } = await rigAgents(twoIterations);
    const project = makeProject({ env });

    const { exitCode, stdout } = await project.run(...seating(actor, judges), '--check', 'test -f README.md');

    expect({ exitCode, stdout }).toMatchObject({ exitCode: 0 });
    expect(project.read('answer.txt')).toBe('final\n');
    expect(project.git('status', '--porcelain')).toBe('?? answer.txt');
    expect(project.events('turn.failed')).toEqual([]);
    expect((await project.status()).gates).toMatchObject([{ reason: 'low_score' }, { passed: true }]);
  },
);

test('with no config, the judges come from another vendor than the actor', async () => {
  const { env } = await rigAgents([{ text: 'unused' }]);
  const project = makeProject({ env, files: { 'enbanc.toml': '' } });

  const { plan } = await project.json('run', 'task', '--dry-run');
  expect(plan.seats.map(({ agent }) => agent)).toEqual(['claude', 'codex', 'codex', 'codex']);
});

test.each(['claude', 'codex'])(
  'a message to %s interrupts its turn and resumes its conversation',
  async (agent) => {
    const { env, model } = await rigAgents((request) => {
      if (request.model !== 'mock-actor' || request.body.includes('Use tabs')) return twoIterations(request);
      return request.body.includes('first thought')
        ? { hang: true }
        : { text: 'My first thought.', shell: 'echo first thought' };
    });
    const project = makeProject({ env });
    const terminal = project.open([
      'run',
      'Write the answer',
      '--yes',
      '--pause-on',
      'gate',
      ...seating(agent, agent),
    ]);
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
