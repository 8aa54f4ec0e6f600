import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Typing } from '../../runners/interactive/typing.ts';
import { NO_LIMITS, play } from './rig.ts';

const START = `hook SessionStart '"session_id":"s"'; status state=idle`;
const prompted = (prompt) => `hook UserPromptSubmit '"prompt":"${prompt}"'; status state=working`;
const answered = (answer) => `hook Stop '"last_assistant_message":"${answer}"'; status state=done`;
const BRIEFED = `${START}; ${prompted('Do the work.')}`;
const IMPATIENT = { limits: { ...NO_LIMITS, quietMs: 300 } };

/** A stand-in for a TUI, which stays up after its `acts` and notes every key that it gets. */
function playTui(acts, overrides = {}) {
  const act = ['stty raw -echo </dev/tty', '{ cat </dev/tty >keys & }', ...acts, 'sleep 600'].join('; ');
  const playing = play('claude', act, { interactive: true, ...overrides });
  return { ...playing, signal: (name) => writeFileSync(join(playing.cwd, name), '') };
}

test('the result comes from the hook, whatever the screen says, and the TUI is ended', async () => {
  const { turn, read } = playTui([BRIEFED, 'echo VERDICT: PASS', answered('VERDICT: FAIL')]);

  expect((await turn.outcome).result).toBe('VERDICT: FAIL');
  expect(read('result')).toBe('VERDICT: FAIL');
});

test('an agent that is slow to take input is flagged, and then gets its brief once and no key', async () => {
  const { turn, signal, received } = playTui(['await go', BRIEFED, answered('Done.')], IMPATIENT);
  await expect.poll(() => turn.heartbeat().reason).toContain('has not taken its brief');
  signal('go');

  expect((await turn.outcome).result).toBe('Done.');
  expect(received('stdin')).toBe('Do the work.');
  expect(received('keys')).toBe('');
});

test('an answer to something other than the brief does not count', async () => {
  const { turn } = playTui([START, prompted('Hello?'), answered('Hello.')]);

  expect((await turn.outcome).failure).toMatchObject({
    kind: 'no-result',
    message: expect.stringContaining('never delivered'),
  });
});

test('a dialog needs the operator, gets no key and stops the clocks, also across a freeze, until it is gone', async () => {
  const states = [];
  const dialog = `status state=blocked:id=trust:msg=${btoa('trust \x1b[2Jthis folder')}`;
  const acts = [
    dialog,
    'await knock',
    'sleep 0.5',
    'touch waited',
    'await go',
    'status state=clear:id=trust',
    BRIEFED,
  ];
  const { turn, cwd, signal, received } = playTui(acts, {
    onHeartbeat: () => states.push(turn.heartbeat().state),
  });
  await expect.poll(() => states).toEqual(['needs-you']);
  const stopped = turn.heartbeat();
  turn.freeze();
  turn.thaw();
  signal('knock');
  await expect.poll(() => existsSync(join(cwd, 'waited'))).toBe(true);

  expect(turn.heartbeat()).toEqual({
    ...stopped,
    reason: 'waits for your answer to a dialog (trust this folder)',
  });
  signal('go');
  await expect.poll(() => turn.heartbeat().elapsedMs).toBeGreaterThan(stopped.elapsedMs);
  expect(states).toEqual(['needs-you', 'working']);
  expect(received('keys')).toBe('');
});

test('a message that was queued during the turn is answered before the turn ends', async () => {
  const { turn } = playTui([
    BRIEFED,
    answered('First.'),
    'status state=working',
    'sleep 2',
    answered('Second.'),
  ]);

  expect((await turn.outcome).result).toBe('Second.');
});

test('a TUI that says it is done while its hooks are off gives no result', async () => {
  expect((await playTui(['status state=working', 'status state=done']).turn.outcome).failure?.kind).toBe(
    'no-result',
  );
});

test('a TUI that spins for ever meets the deadline', async () => {
  const { turn } = playTui([BRIEFED, 'while sleep 0.05; do printf .; done'], {
    limits: { ...NO_LIMITS, turnMs: 1000 },
  });

  expect((await turn.outcome).failure?.kind).toBe('deadline');
});

test('a TUI that is killed fails with the signal and what its screen showed', async () => {
  const { turn, pane } = playTui([BRIEFED, String.raw`printf '\033[?1049h\033[2;1Hsecond\033[1;1Hfirst'`]);
  await expect.poll(() => pane.text()).toContain('first');
  process.kill(turn.pid as number, 'SIGKILL');

  expect((await turn.outcome).failure).toEqual({
    kind: 'crash',
    message: 'claude was killed by SIGKILL.',
    lastLines: ['first', 'second'],
  });
});

test('an operator who is in the middle of a message is waited for, but not for ever', () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const typing = new Typing();
  const isOverAfter = (keys, ms) => {
    typing.noteKeys(keys);
    vi.advanceTimersByTime(ms);
    return typing.isOver;
  };

  expect(isOverAfter('\x1b[?1;2c', 1000)).toBe(true);
  expect(isOverAfter('one more th', 20_000)).toBe(false);
  expect(isOverAfter('ing', 30_000)).toBe(true);
  expect(isOverAfter('\r', 1000)).toBe(true);
});
