import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { HUGE_BRIEF, NO_LIMITS, resuming, resumingUnknown } from '../runners/rig.ts';
import { EDIT, seat, timesSent } from './seat.ts';

/** As `seat`, in a folder that the agent trusts, with turns that are interactive. */
async function tuiSeat(name, script) {
  const seated = await seat(name, script);
  seated.trust(seated.cwd);
  return { ...seated, start: (request = {}) => seated.start({ interactive: true, ...request }) };
}

/** Types a message and sends it. Codex would take an Enter that comes with the text as part of a paste. */
async function say(pane, text) {
  pane.type(`\x1b[200~${text}\x1b[201~`);
  await expect.poll(() => pane.text()).toContain(text);
  pane.type('\r');
}

/** A dialog ignores keys for its first moment. */
async function pressUntil(pane, key, isDone) {
  await expect.poll(() => isDone() || void pane.type(key), { interval: 1000 }).toBe(true);
}

const obeying = (otherwise) => (request) =>
  request.body.includes('use marzipan') ? { text: 'Marzipan.' } : otherwise;

describe.each([
  { name: 'claude', toAccept: '\x1b[B', acceptIsChosen: '❯ Yes' },
  { name: 'codex', toAccept: '\x1b[A', acceptIsChosen: '› 1. Trust' },
])("the real $name's TUI", ({ name, toAccept, acceptIsChosen }) => {
  test('does its work, and a later turn resumes it with its usage counted once', async () => {
    const { start, file, model } = await tuiSeat(name, [...EDIT, { text: 'Again.' }]);
    const first = await start({ brief: 'The word is marzipan.' }).turn.outcome;
    const second = await start(resuming(first)).turn.outcome;

    expect(first).toMatchObject({
      result: 'Done.',
      usage: { inputTokens: 200, outputTokens: 40, costUsd: null },
    });
    expect(file()).toBe('new\n');
    expect(second).toMatchObject({ result: 'Again.', usage: { inputTokens: 100, outputTokens: 20 } });
    expect(model.requests.at(-1)?.body).toContain('marzipan');
  });

  test('takes a correction typed in the middle of a turn, and ends properly', async () => {
    const { start, cwd } = await tuiSeat(
      name,
      obeying({ shell: 'touch begun; until [ -f go ]; do sleep 0.1; done' }),
    );
    const { turn, pane } = start();
    await expect.poll(() => existsSync(join(cwd, 'begun'))).toBe(true);
    await say(pane, 'use marzipan');
    writeFileSync(join(cwd, 'go'), '');

    expect(await turn.outcome).toMatchObject({ result: 'Marzipan.' });
  });

  test('answers a correction that comes while the model gives its last word, before it ends', async () => {
    let release: () => void;
    const held = new Promise<void>((resolve) => {
      release = resolve;
    });
    const { start, model } = await tuiSeat(name, obeying({ text: 'Too soon.', after: held }));
    const { turn, pane } = start();
    await expect.poll(() => model.requests).toHaveLength(1);
    await say(pane, 'use marzipan');
    release();

    expect(await turn.outcome).toMatchObject({ result: 'Marzipan.' });
  });

  test('stays open after Esc, until the operator has had their say', async () => {
    const { start, model } = await tuiSeat(name, obeying({ hang: true }));
    const { turn, pane } = start();
    await expect.poll(() => model.requests).toHaveLength(1);
    pane.type('\x1b');
    await expect
      .poll(() => turn.heartbeat())
      .toMatchObject({ state: 'needs-you', reason: expect.stringContaining('interrupted') });
    await say(pane, 'use marzipan');

    expect(await turn.outcome).toMatchObject({ result: 'Marzipan.' });
  });

  test('gets a 2 MB brief whole, and once', async () => {
    const { start, model } = await tuiSeat(name, [{ text: 'Read.' }]);

    expect(await start({ brief: HUGE_BRIEF }).turn.outcome).toMatchObject({ result: 'Read.' });
    expect(model.requests.map((request) => timesSent(request, HUGE_BRIEF))).toEqual([1]);
  });

  test('cannot edit with read access', async () => {
    const { start, file } = await tuiSeat(name, EDIT);

    expect(await start({ access: 'read' }).turn.outcome).toMatchObject({ result: 'Done.' });
    expect(file()).toBe('old\n');
  });

  test('needs the operator at its trust dialog, gets no key from us, and goes on once it is answered', async () => {
    const { start, model } = await seat(name, [{ text: 'Done.' }]);
    const { turn, pane } = start({ interactive: true });
    const type = vi.spyOn(pane, 'type');
    await expect
      .poll(() => turn.heartbeat())
      .toMatchObject({ state: 'needs-you', reason: expect.stringContaining('trust') });
    await expect.poll(() => pane.text()).toContain('Trust this folder?');

    expect(type.mock.calls.flat().filter((keys) => !keys.startsWith('\x1b]7501;?'))).toEqual([]);
    expect(model.requests).toEqual([]);
    await pressUntil(pane, toAccept, () => pane.text().includes(acceptIsChosen));
    await pressUntil(pane, '\r', () => turn.heartbeat().state === 'working');
    expect(await turn.outcome).toMatchObject({ result: 'Done.' });
  });

  test('fails on a spent quota, though it would stay up', async () => {
    const { start } = await tuiSeat(name, [{ error: 'quota' }]);

    expect((await start().turn.outcome).failure?.kind).toBe('quota');
  });

  test('reports a conversation that it does not know as lost', async () => {
    const { start } = await tuiSeat(name, [{ text: 'Unreachable.' }]);

    expect((await start(resumingUnknown(name)).turn.outcome).failure?.kind).toBe('lost-conversation');
  });
});

test("claude's question about a key, which it does not announce, needs the operator", async () => {
  const { start, env } = await tuiSeat('claude', []);
  const { turn, pane } = start({
    env: { ...env, ANTHROPIC_API_KEY: 'another' },
    limits: { ...NO_LIMITS, quietMs: 500 },
  });
  await expect.poll(() => pane.text()).toContain('Do you want to use this API key?');

  await expect.poll(() => turn.heartbeat().state).toBe('needs-you');
});

test("claude's permission dialog needs the operator", async () => {
  const { start, env, model } = await tuiSeat('claude', []);
  model.play([{ tool: { name: 'Write', input: { file_path: join(env.HOME, 'outside.txt'), content: '' } } }]);
  const { turn } = start();

  await expect
    .poll(() => turn.heartbeat())
    .toMatchObject({ state: 'needs-you', reason: expect.stringContaining('answer to a dialog') });
  expect(existsSync(join(env.HOME, 'outside.txt'))).toBe(false);
});
