import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isRunning, makeProject } from '../support/project.ts';
import { REAL_AGENTS, rigAgents } from './rig.ts';
import { timesSent } from './seat.ts';

/** A project whose actor is a real agent that runs these commands, one after the other. */
async function actingOut(agent, commands, config = {}) {
  const { env, model } = await rigAgents([...commands.map((shell) => ({ shell })), { text: 'Done.' }]);
  const project = makeProject({ env, config: { ...config, roles: { actor: { agent } } } });
  return {
    ...project,
    has: (name) => existsSync(join(project.dir, name)),
    wasTold: (text) => timesSent(model.requests.at(-1), text) > 0,
    untilAsked: (id) => project.untilStatus({ questions: [{ id, kind: 'command', role: 'actor' }] }),
  };
}

describe.each(REAL_AGENTS)('the real %s', (agent) => {
  test('cannot throw work away, with no config for that, and is told what to do instead', async () => {
    const project = await actingOut(agent, [
      'git reset --hard',
      'true && git checkout -- README.md',
      'touch work.txt',
    ]);
    writeFileSync(join(project.dir, 'README.md'), 'uncommitted\n');

    const { exitCode, stdout } = await project.run();

    expect(exitCode, stdout).toBe(0);
    expect(project.read('README.md')).toBe('uncommitted\n');
    expect(project.events('command.judged')).toMatchObject([
      { line: 'git reset --hard', allowed: false },
      { allowed: false },
    ]);
    expect(project.wasTold('Instead: Edit the lines back by hand')).toBe(true);
  });

  test('runs an unlisted command only once the operator allows it, and not with the host gone', async () => {
    const commands = [
      'touch allowed',
      'triad exec -- touch wrapped',
      'triad exec --check -- make',
      'touch orphaned',
    ];
    const project = await actingOut(agent, commands, { command_policy: 'ask' });
    await project.run('--detach');

    await project.untilAsked('q1');
    expect(project.has('allowed')).toBe(false);
    await project.enbanc('answer', 'allow');
    await project.untilAsked('q2');
    expect(project.has('allowed')).toBe(true);
    await project.enbanc('triad', 'answer', '2', 'allow');

    // What the hook has let through, `triad exec` does not ask about again.
    await project.untilAsked('q3');
    const { pid, roles, questions } = await project.status();
    expect(questions[0].text).toBe('actor wants to run: touch orphaned');
    expect(project.has('wrapped')).toBe(true);
    expect(project.wasTold('would-escalate')).toBe(true);
    expect(roles[0].state).toBe('needs-you');

    process.kill(pid, 'SIGKILL');
    await expect.poll(() => isRunning(roles[0].pid)).toBe(false);
    expect(project.has('orphaned')).toBe(false);
  });
});
