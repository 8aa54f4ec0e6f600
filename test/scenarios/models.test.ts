import { expect, test } from 'vitest';
import { makeMachine } from '../support/machine.ts';
import { KEY } from '../support/terminal.ts';

async function openModels(toml) {
  const machine = makeMachine({ files: { 'enbanc.toml': toml } });
  const terminal = machine.open(['models'], { cols: 80, rows: 24 });
  await terminal.sees('One for all roles');
  return { machine, terminal };
}

test('I pick an alias for one role, and my comments stay', async () => {
  const { machine, terminal } = await openModels('# Ours\n[roles.actor]\nagent = "codex" # for now\n');
  terminal.press(KEY.enter);
  await terminal.sees('codex (current)');
  terminal.press('1');
  await terminal.sees(/3 +opus/);
  terminal.press('3');
  await terminal.sees(/actor +claude +opus +Anthropic/);
  terminal.press('q');
  expect(await terminal.exited).toMatchObject({ code: 0 });
  expect(terminal.text()).toContain('Saved in');
  expect(machine.read('enbanc.toml')).toBe(
    '# Ours\n[roles.actor]\nagent = "claude" # for now\nmodel = "opus"\n',
  );
});

test('I type one model for all, and a q in its name does not leave', async () => {
  const { machine, terminal } = await openModels('roles.actor = { agent = "claude", model = "opus" }');
  terminal.press('a', '2', 't');
  await terminal.sees('The name as codex takes it');
  terminal.press('qwen-9', KEY.enter);
  await terminal.sees('✓ Saved in');
  expect(new Set(Object.values(await machine.casting()))).toEqual(new Set(['codex:qwen-9']));
});

test('I back out halfway, and nothing is written', async () => {
  const { machine, terminal } = await openModels('');
  terminal.press('a', '1');
  await terminal.sees('Its default');
  terminal.press(KEY.escape);
  await terminal.seesNo('Its default');
  terminal.press(KEY.ctrlC);
  expect(await terminal.exited).toMatchObject({ code: 0 });
  expect(machine.git('status', '--porcelain')).toBe('');
});

test('a choice that could not take effect says why, and the menu stays', async () => {
  const { machine, terminal } = await openModels('roles.default = { agent = "claude", model = "opus" }');
  terminal.press(KEY.enter, KEY.enter);
  await terminal.sees(/1 +opus \(current\)/);
  terminal.press('2');
  await terminal.sees(/One for all roles.*✗ Nothing was changed/s);
  expect(machine.git('status', '--porcelain')).toBe('');
});
