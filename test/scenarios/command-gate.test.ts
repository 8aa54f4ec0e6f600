import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';
import { KEY } from '../support/terminal.ts';

test('the launch screen tells of the gate, and the inbox denies one command and allows the next', async () => {
  const project = makeProject({
    config: { command_policy: 'ask' },
    cast: {
      actor: ({ sh }) => {
        sh('triad exec -- touch unwanted.txt 2> refusal.txt || triad exec -- touch "wanted file.txt"');
      },
    },
  });
  const terminal = project.open(['run', 'Write the work down'], { cols: 100, rows: 30 });
  await terminal.sees(/shell +destructive commands are denied, and you are asked[\s\S]*not gated.*: actor/);
  terminal.press(KEY.enter);

  await terminal.sees(/actor wants to run: touch unwanted\.txt[\s\S]*⏎ answer/);
  await terminal.sees('1 needs you');
  await terminal.sees(`in ${project.dir}`);
  terminal.press('5', KEY.enter);
  await terminal.sees('In your own words');
  terminal.press('Name it otherwise', KEY.enter);

  await terminal.sees(/\$ touch 'wanted file\.txt'[\s\S]*Allow once[\s\S]*⏎ answer/);
  expect(existsSync(join(project.dir, 'wanted file.txt'))).toBe(false);
  terminal.press('1', KEY.enter);
  await terminal.sees('✓ accepted');

  expect(project.read('wanted file.txt')).toBe('');
  expect(project.read('refusal.txt')).toContain('The operator denied it: Name it otherwise');
  expect(existsSync(join(project.dir, 'unwanted.txt'))).toBe(false);
});
