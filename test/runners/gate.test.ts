import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newSocketPath } from '../../src/host/server.ts';
import { beginScript, NO_LIMITS, play } from './rig.ts';

const CALL = { cwd: '/project', tool_input: { command: 'make', dir_path: 'sub' } };

/** A turn of a stand-in for OpenCode, whose gate never answers, and its hook's way to ask that gate. */
function behindSilentGate() {
  const asked = [];
  const gate = {
    socket: newSocketPath(),
    refusal: (command, signal) => new Promise(() => asked.push({ ...command, signal })),
  };
  const { turn, folder } = play('opencode', 'sleep 600', { gate });
  const { ask } = createRequire(import.meta.url)(join(folder, 'gate.cjs'));
  return { turn, asked, ask: (input, patienceMs?) => ask(gate.socket, input, patienceMs) };
}

test('a hook that has waited too long denies', async () => {
  await expect(behindSilentGate().ask(CALL, 50)).rejects.toThrow('gave no answer');
});

test('the end of a turn denies what still waits, and tells the gate', async () => {
  const { turn, asked, ask } = behindSilentGate();
  const refused = expect(ask(CALL)).rejects.toThrow('gave no answer');
  await expect.poll(() => asked).toMatchObject([{ line: 'make', cwd: '/project/sub' }]);
  turn.interrupt();

  await refused;
  await expect.poll(() => asked[0].signal.aborted).toBe(true);
});

test('a call that cannot be read is denied', async () => {
  const { asked, ask } = behindSilentGate();

  expect(await ask({ tool_input: { command: ['make'] } })).toContain('could not read this call');
  expect(asked).toEqual([]);
});

test('a held turn needs the operator, and outlives the deadline that ends its twin', async () => {
  const script = 'until [ -f go ]; do sleep 0.05; done; echo done >"$ENBANC_RESULT_FILE"';
  const held = beginScript(script, { limits: { ...NO_LIMITS, turnMs: 1000 } });
  held.turn.hold('waits');
  await beginScript(script, { limits: { ...NO_LIMITS, turnMs: 1500 } }).turn.outcome;

  expect(held.turn.heartbeat()).toMatchObject({ state: 'needs-you', reason: 'waits' });
  writeFileSync(join(held.cwd, 'go'), '');
  expect((await held.turn.outcome).result).toBe('done\n');
});
