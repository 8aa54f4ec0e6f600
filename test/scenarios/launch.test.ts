import { expect, test } from 'vitest';
import { makeMachine } from '../support/machine.ts';
import { makeProject } from '../support/project.ts';
import { KEY } from '../support/terminal.ts';

const SMALL = { cols: 80, rows: 24 };
const CTRL_U = '\x15';
const BACKSPACE = '\x7f';

const COMMITTING = `import { defineProtocol } from 'enbanc';
export default defineProtocol({
  api: 1,
  name: 'solo',
  summary: 'one author, who may commit',
  commits: 'It may commit.',
  roles: { actor: { can: 'write' } },
  async play(run) {
    for await (const round of run.rounds(2)) {
      await round.turn('actor', run.task);
      return round.gate(await round.candidate(), { passed: true, explanation: 'fine' });
    }
  },
});`;

function cursorOf({ screen }) {
  const { cursorX: x, cursorY: y } = screen.buffer.active;
  return screen._core.coreService.isCursorHidden ? null : { x, y };
}

test('I change every part of the plan and save it, and the next run plans the same', async () => {
  const toml =
    '# Ours\n\nchecks = [\n  "true", # fast\n  "false",\n]\n\n[roles.actor]\nagent = "claude" # for now\nmodel = "opus"\n';
  const machine = makeMachine({ files: { 'enbanc.toml': toml } });
  const terminal = machine.open(['run', 'A task', '--time-limit', '2h', '--agent', 'adversarial=claude']);
  await terminal.sees(/rubric "default": threshold 0.75[\s\S]*safety 0.8/);

  // All at once: each key must wait for the planning that the one before it began.
  terminal.press('j', '5', 'j', '1', 'r', '1', '1', '2', 'r', '2', '1', 't', 'haiku', KEY.enter);
  terminal.press('c', KEY.down, CTRL_U, KEY.down, 'git diff --check', KEY.enter);
  terminal.press('l', BACKSPACE, '5', KEY.tab, '$2.50', KEY.enter, 's');
  await terminal.sees('✓ Saved in enbanc.toml');
  expect(terminal.text()).toMatch(/standard +claude haiku +Anthropic.*\n standard-2 +codex +OpenAI/);
  expect(terminal.text()).toContain('5 iterations, budget $2.50, time limit 2h');

  expect(machine.read('enbanc.toml')).toContain(
    '# Ours\n\nchecks = [\n  "true", # fast\n  "git diff --check",\n]\n\n[roles.actor]\nagent = "claude" # for now\n\n',
  );
  const { plan } = await machine.json('run', 'A task', '--dry-run');
  expect(plan.caps).toEqual({ maxIterations: 5, budgetUsd: 2.5, totalMs: null });
  expect(await machine.casting()).toEqual({
    actor: 'claude',
    standard: 'claude:haiku',
    'standard-2': 'codex',
    meta: 'codex',
  });
});

test('a refused edit says why and keeps what I typed, and a choice that the config cannot hold is not written', async () => {
  const rubric =
    '{ id = "ours", judge_types = ["security"], criteria = [{ name = "a", weight = 1, min_pass = 0.5 }] }';
  const toml = `[tribunal]\nrubric = "ours"\nrubrics = [${rubric}]\n`;
  const machine = makeMachine({ files: { 'enbanc.toml': toml } });
  const terminal = machine.open(['run', 'A task'], SMALL);
  await terminal.sees('ready to start');

  terminal.press('j', '4', KEY.enter);
  await terminal.sees(/Remove security[\s\S]*✗ .*the jury is empty/);
  terminal.press('t', 'bad name', KEY.enter);
  await terminal.sees(/› bad name\n ✗ .*cannot name a role/);
  terminal.press(CTRL_U, 'speed', KEY.enter, 's');
  await terminal.sees(/speed +codex[\s\S]*✗ Not saved: the jury/);
  expect(machine.read('enbanc.toml')).toBe(toml);
});

test('a config that I save is no work of the author’s, and no uncommitted work to ask about', async () => {
  const project = makeProject({ files: { '.enbanc/protocols/solo.ts': COMMITTING } });
  const terminal = project.open(['run', 'Write the work down']);
  await terminal.sees('ready to start');
  terminal.press('p', KEY.up, KEY.enter, 's');
  await terminal.sees(/as many iterations as the protocol asks for[\s\S]*Saved in enbanc.toml: the protocol/);

  // The question mark is typed before the cockpit exists.
  terminal.press(KEY.enter, '?');
  await terminal.sees(/✓ accepted[\s\S]*Step: release/);
  expect(project.events('question.asked')).toEqual([]);
  expect(JSON.stringify(project.events('candidate.examined'))).toMatch(/^(?!.*enbanc\.toml).*work/);
  expect(project.read('enbanc.toml')).toContain('protocol = "solo"');
});

test('on a Russian layout, under CI and with no colour, keys act, text is typed, and the cursor is at the caret', async () => {
  const project = makeProject({ env: { CI: 'true', NO_COLOR: '1' } });
  const terminal = project.open([], SMALL);
  await terminal.sees('Start a new run');
  expect(cursorOf(terminal)).toBe(null);
  terminal.press('т', 'тест 長い', '\x1b[200~\x1b[31m!\x1b[201~', KEY.left, KEY.left);
  await terminal.sees('тест 長い!');
  const { x, y } = terminal.placeOf('тест');
  await expect.poll(() => cursorOf(terminal)).toEqual({ x: x + 7, y });

  terminal.resize({ cols: 30, rows: 8 });
  terminal.press(BACKSPACE, '\x1b[3~');
  await terminal.sees(/тест !\n[\s\S]*Esc back$/);
  expect(terminal.raw()).not.toMatch(/\[(\d+;)*([349][0-8]|10\d)(;\d+)*m/);
  terminal.press(KEY.ctrlC, KEY.ctrlC);
  expect((await terminal.exited).code).toBe(0);
});

test('a slow set-up says what it is doing, and Ctrl+C takes its worktree away', async () => {
  const project = makeProject({ config: { workspace: { setup: 'sleep 600' } } });
  const terminal = project.open(['run', 'Write the work down', '--worktree'], SMALL);
  await terminal.sees('ready to start');
  terminal.press(KEY.enter);
  await terminal.sees(/ready to start[\s\S]*Making the worktree and running sleep 600\.\.\. [1-9]/);
  terminal.press(KEY.ctrlC);
  await terminal.exited;
  expect(terminal.text()).toContain('stopped');
  expect(project.git('branch', '--list', 'enbanc/*')).toBe('');
  expect(await project.json('list', '--all')).toEqual([]);
});

test('the launch screen looks as it did when it was last looked at', async () => {
  const machine = makeMachine({ files: { 'package.json': '{"scripts": {"test": "node --test"}}' } });
  const terminal = machine.open(['run', 'Add retries to the client', '--no-sandbox'], {
    cols: 120,
    rows: 40,
  });
  const keeps = async (name, lastToCome) => {
    await terminal.sees(lastToCome);
    await expect(`${terminal.text().replace(machine.dir, '/project')}\n`).toMatchFileSnapshot(
      `frames/${name}.txt`,
    );
  };
  await keeps('launch-120x40', 'Esc cancel');
  terminal.resize(SMALL);
  terminal.press('c');
  await keeps('launch-checks-80x24', /━{80}\n Checks/);
});
