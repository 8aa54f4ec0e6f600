import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ASSESSMENT, DESIGN, RULING } from '../protocols/trident/replies.ts';
import { makeProject } from '../support/project.ts';
import { rigAgents } from './rig.ts';

const ROLES = ['generator', 'discriminator', 'arbiter'];

/** `aside` is in no result that Enbanc keeps, so only a conversation can carry it to a later request. */
function answer({ model, body }) {
  const reply = (fields) => ({ text: JSON.stringify({ ...fields, aside: `remembered-by-${model}` }) });
  if (model === 'mock-discriminator') return reply({ ...ASSESSMENT, knowledge: ['The sample has one file'] });
  if (model === 'mock-arbiter') return reply({ ...RULING, passed: body.includes('second design') });
  if (body.includes('edit-has-run')) return { text: 'I wrote work.txt.' };
  if (body.includes('apply, round 1')) return { shell: 'echo done > work.txt && echo edit-has-run' };
  return reply({ ...DESIGN, design: body.includes('design v2') ? 'The second design' : 'The first design' });
}

async function designed(agent) {
  const { env, model } = await rigAgents(answer);
  const project = makeProject({ env });
  const seating = ROLES.flatMap((role) => ['--agent', `${role}=${agent}:mock-${role}`]);
  const trident = async (...args) => {
    const { exitCode, stdout } = await project.enbanc('trident', ...args, ...seating);
    expect({ exitCode, stdout }).toMatchObject({ exitCode: 0 });
  };
  await trident('new', 'Work');
  const requestsOf = (role) =>
    model.requests.flatMap((request) => (request.model === `mock-${role}` ? request.body : []));
  const remembering = (role) => requestsOf(role).map((body) => body.includes(`remembered-by-mock-${role}`));
  return { project, trident, requestsOf, remembering };
}

test.each(['claude', 'codex'])(
  'as the Discriminator %s carries its conversation from design into apply, and as the Arbiter it never does',
  async (agent) => {
    const { project, trident, remembering } = await designed(agent);
    await trident('apply');

    expect(remembering('discriminator')).toEqual([false, true, true]);
    expect(remembering('arbiter')).toEqual([false, false, false]);
    expect(remembering('generator').slice(0, 3)).toEqual([false, true, true]);
    expect(project.read('work.txt')).toBe('done\n');
  },
);

test.each(['claude', 'codex'])(
  'a conversation that %s has lost recovers from discriminator.md',
  async (agent) => {
    const { project, trident, requestsOf, remembering } = await designed(agent);
    const keptId = () => JSON.parse(project.read('.trident/work/conversations.json')).discriminator.id;
    const lost = keptId();
    for (const sessions of ['.claude/projects', '.codex/sessions']) {
      rmSync(join(project.env.HOME, sessions), { recursive: true, force: true });
    }
    rmSync(join(project.home, 'conversations'), { recursive: true, force: true });
    await trident('apply');

    expect(remembering('discriminator')).toEqual([false, true, false]);
    expect(requestsOf('discriminator')[2]).toMatch(/What you knew.*The sample has one file/);
    expect(keptId()).not.toBe(lost);
  },
);
