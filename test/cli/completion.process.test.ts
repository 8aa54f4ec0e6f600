import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ENBANC, makeProject } from '../support/project.ts';
import { openTerminal } from '../support/terminal.ts';

const SET_UP = {
  bash: 'source /usr/share/bash-completion/bash_completion; source <(enbanc completion bash)',
  zsh: 'autoload compinit; compinit -u; source <(enbanc completion zsh)',
  fish: 'enbanc completion fish | source',
};
const WITHOUT_CONFIG = { bash: '--norc', zsh: '--no-rcs', fish: '--no-config' };
const COMPLETIONS = {
  'enbanc revi': 'enbanc review',
  'enbanc run "a task" --open-l': 'enbanc run "a task" --open-loop',
  'enbanc run --protocol trif': 'enbanc run --protocol triforge',
  'enbanc report --format sa': 'enbanc report --format sarif',
  'enbanc trio dr': 'enbanc trio drift',
  'enbanc queue READ': 'enbanc queue README.md',
  'enbanc run --config enb': 'enbanc run --config enbanc.toml',
};

test.each(Object.keys(SET_UP))('Tab completes commands, flags, choices and files in %s', async (shell) => {
  const project = makeProject();
  symlinkSync(ENBANC, join(project.stage, 'enbanc'));
  const env = { ...project.env, PATH: `${project.stage}:${project.env.PATH}` };
  const terminal = openTerminal(shell, [WITHOUT_CONFIG[shell]], { cwd: project.dir, env });
  terminal.press(`${SET_UP[shell]}; echo set''up\r`);
  await terminal.sees('setup');
  for (const [typed, completed] of Object.entries(COMPLETIONS)) {
    // The mark tells a completed word from fish's grey suggestion. Ctrl+U clears the line.
    terminal.press(`\x15${typed}\t#`);
    await terminal.sees(`${completed} #`);
  }
});

test('completion offers no hidden command, and no file where a task belongs', async () => {
  const { enbanc } = makeProject();
  const offered = async (...words) => (await enbanc('complete', '--', ...words)).stdout.match(/^\S+/gm);
  const NO_FILES = ':4';
  expect(await offered('compl')).toEqual(['completion', NO_FILES]);
  expect(await offered('ho')).toEqual([NO_FILES]);
  expect(await offered('run', 'READ')).toEqual([NO_FILES]);
});
