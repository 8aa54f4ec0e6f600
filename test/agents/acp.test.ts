import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { sandboxFault } from '../../runners/sandbox/bubblewrap.ts';
import { announced, resuming, resumingUnknown } from '../runners/rig.ts';
import { isRunning, makeProject } from '../support/project.ts';
import { rigAgents } from './rig.ts';
import { EDIT, gateThat, seat } from './seat.ts';
import { byBrief } from './tribunal-script.ts';

vi.mock('../../runners/agents/acp/client-path.ts', () => import('../runners/fixtures/built-acp-client.ts'));

/** OpenCode asks about a command only when its settings say so. */
const ASKING = {
  OPENCODE_CONFIG_CONTENT: '{"permission":{"bash":"ask"},"experimental":{"continue_loop_on_deny":true}}',
};

describe.each([
  { name: 'gemini', command: ['gemini', '--acp', '--skip-trust'], asked: 'chosen-model' },
  { name: 'opencode', command: ['opencode', 'acp'], asked: 'mock/chosen-model' },
])('$name over ACP', ({ name, command, asked }) => {
  async function acpSeat(script) {
    const seated = await seat(name, script);
    const agent = { name, command, acp: true };
    return {
      ...seated,
      start: (request = {}) => seated.start({ agent, env: { ...seated.env, ...ASKING }, ...request }),
    };
  }

  test('edits on the model that was asked for, and a resumed turn gives only its own answer', async () => {
    const { start, file, model } = await acpSeat([...EDIT, { text: 'Again.' }]);
    const { turn, pane } = start({ brief: 'The word is marzipan, me@a.txt.', model: asked });
    const first = await turn.outcome;

    expect(first).toMatchObject({ result: 'Done.', usage: { inputTokens: expect.any(Number) } });
    expect(pane.text()).toMatch(/Editing.\n\$ echo new > a.txt && cat a.txt\n[\s\S]*Done\./);
    expect(file()).toBe('new\n');
    expect(model.requests[0].model).toBe('chosen-model');

    expect(await start(resuming(first)).turn.outcome).toMatchObject({ result: 'Again.' });
    expect(model.requests.at(-1).body).toContain('The word is marzipan, me@a.txt.');
  });

  test('runs only the commands that its gate allows, and none with read access', async () => {
    const steps = [{ shell: 'touch denied' }, { shell: 'touch allowed' }, { text: 'Done.' }];
    const { start, cwd, model, file } = await acpSeat(steps);
    const lines = [];
    const gate = gateThat(({ line }) => (lines.push(line) === 1 ? 'No.' : null));

    expect(await start({ gate }).turn.outcome).toMatchObject({ result: 'Done.' });
    expect(lines).toEqual(['touch denied', 'touch allowed']);
    expect(['denied', 'allowed'].map((mark) => existsSync(join(cwd, mark)))).toEqual([false, true]);

    model.play(EDIT);
    expect(await start({ access: 'read' }).turn.outcome).toMatchObject({ result: 'Done.' });
    expect(file()).toBe('old\n');
  });

  test('is cancelled in a command, which ends with it', async () => {
    const { start, cwd } = await acpSeat([{ shell: "sh -c 'echo $$ > long.pid; exec sleep 600'" }]);
    // In the sandbox the client is not the turn's first process.
    const { turn, read } = start({ sandbox: sandboxFault() ? undefined : { elsewhere: 'write', rules: [] } });
    const { pid } = await announced(cwd, 'long');
    turn.interrupt();

    expect((await turn.outcome).failure?.kind).toBe('interrupted');
    expect(read('stream.jsonl')).toContain('"stopReason":"cancelled"');
    expect(isRunning(pid)).toBe(false);
  });

  test('names a refused login and a lost conversation', async () => {
    const { start } = await acpSeat([{ error: 'login' }]);

    expect((await start().turn.outcome).failure?.kind).toBe('login');
    expect((await start(resumingUnknown(name)).turn.outcome).failure?.kind).toBe('lost-conversation');
  });
});

test('one ACP agent writes and another judges, from the config', async () => {
  const { env } = await rigAgents(byBrief);
  const agents = {
    writer: { acp: ['gemini', '--acp', '--skip-trust'] },
    judge: { acp: ['opencode', 'acp'] },
  };
  const project = makeProject({ env, config: { agents } });

  const { exitCode, stdout } = await project.run(
    '--agent',
    'actor=writer',
    '--agent',
    'standard=judge',
    '--check',
    'true',
  );

  expect(exitCode, stdout).toBe(0);
  expect(project.read('answer.txt')).toBe('final\n');
  expect(stdout).toContain('gated only when the agent asks permission: actor, standard');
});
