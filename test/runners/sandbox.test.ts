import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isAlive } from '../../runners/processes/identity.ts';
import { sandboxFault } from '../../runners/sandbox/bubblewrap.ts';
import { runShell } from '../../runners/shell.ts';
import { announced, beginScript, isStopped, SCATTER, scattered, scratchFolder } from './rig.ts';

const RESULT = '"$ENBANC_RESULT_FILE"';

function confinedTo(folder: string) {
  return { elsewhere: 'read', rules: [{ path: folder, access: 'write' }] } as const;
}

function beginConfined(script: string) {
  const cwd = scratchFolder();
  return beginScript(script, { cwd, folder: join(cwd, 'turn'), sandbox: confinedTo(cwd) });
}

describe.skipIf(sandboxFault())('in the sandbox', () => {
  test('a turn freezes, thaws, takes keys and a new size, and leaves no process behind', async () => {
    const { turn, cwd, pane } = beginConfined(
      `echo $$ >agent.pid; ${SCATTER}; read line </dev/tty; echo $line $(stty size) >${RESULT}`,
    );
    const sleepers = await scattered(cwd);
    expect(turn.pid).toBe((await announced(cwd, 'agent')).pid);
    turn.freeze();
    await expect.poll(() => sleepers.filter(isStopped)).toHaveLength(3);
    turn.thaw();
    await expect.poll(() => sleepers.filter(isStopped)).toEqual([]);
    pane.resize({ cols: 61, rows: 17 });
    pane.type('awake\r');

    expect((await turn.outcome).result).toBe('awake 17 61\n');
    expect(sleepers.filter(isAlive)).toEqual([]);
  });

  test('Ctrl+C in the pane reaches the agent, and does not end its sandbox', async () => {
    const { turn, pane } = beginConfined(
      `trap 'echo caught' INT; echo ready; read line; read line; echo $line >${RESULT}`,
    );
    await expect.poll(() => pane.text()).toBe('ready');
    pane.type('\x03');
    await expect.poll(() => pane.text()).toContain('caught');
    pane.type('alive\ralive\r');

    expect((await turn.outcome).result).toBe('alive\n');
  });

  test('an interrupted agent gets the time to tidy up, also when it was frozen', async () => {
    const { turn, cwd } = beginConfined(
      `trap 'i=0; while [ $i -lt 50000 ]; do i=$((i + 1)); done; echo >tidied; exit' TERM; echo $$ >agent.pid; read line`,
    );
    await announced(cwd, 'agent');
    turn.freeze();
    turn.interrupt();

    expect((await turn.outcome).failure?.kind).toBe('interrupted');
    expect(existsSync(join(cwd, 'tidied'))).toBe(true);
  });

  test('a death by a signal is reported as one', async () => {
    expect((await beginConfined('kill -9 $$').turn.outcome).failure?.message).toBe(
      'fake was killed by SIGKILL.',
    );
  });

  test('a check that runs into the sandbox says so, and one that fails by itself does not', async () => {
    const [cwd, outside] = [scratchFolder(), scratchFolder()];
    const env = { PATH: process.env.PATH };
    const run = (command: string) =>
      runShell({ command, cwd, env, folder: scratchFolder(), timeoutMs: 60_000, sandbox: confinedTo(cwd) });

    expect((await run(`touch ${outside}/file`)).output).toContain('--no-sandbox');
    expect(await run('echo wrong; exit 3')).toMatchObject({
      ending: 'exit 3',
      output: expect.not.stringContaining('sandbox'),
    });
  });
});
