import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ENBANC, makeProject } from '../support/project.ts';
import { makeFolder, openFolder } from '../support/repository.ts';
import { KEY, MOUSE, openTerminal } from '../support/terminal.ts';

const RUN = ['run', 'Write the work down', '--yes'];

test('I read a judge’s brief and raw result, set two judges side by side, and compare two iterations', async () => {
  const project = makeProject({
    cast: {
      actor: (turn) => turn.write('code.js', `const round = ${turn.iteration};\n`),
      adversarial: (turn) =>
        turn.verdict(turn.iteration / 10, { findings: [{ text: 'Too plain', blocking: true }] }),
    },
  });
  await project.run('--max-iterations', '2');
  const terminal = project.open(['attach']);
  await terminal.sees('✗ rejected');

  terminal.press('v');
  await terminal.sees(/iteration 2[\s\S]*adversarial +✗ fail 0\.20/);
  terminal.press('m');
  await terminal.sees('[brief]');
  terminal.press('y');
  await expect.poll(() => terminal.copied).toEqual([project.calls('adversarial')[1].brief]);
  terminal.press('m');
  await terminal.sees('{"score":0.2,"passed":false');
  terminal.press('m');
  await terminal.sees('adversarial begins iteration 2');

  terminal.press('c', '1');
  await terminal.sees(/adversarial +✗ fail 0\.20 +│ standard +✓ pass 0\.90/);
  terminal.press('c', '3');
  await terminal.sees(/beside iteration 1[\s\S]*✗ fail 0\.20 +│ adversarial +✗ fail 0\.10/);
  terminal.press('d');
  await terminal.sees(/against iteration 1[\s\S]*-const round = 1;[\s\S]*\+const round = 2;/);
  expect(terminal.cellOf('const round = 2').getFgColor()).toBe(5);

  terminal.press(KEY.escape);
  await terminal.sees('beside iteration 1');
  terminal.press(KEY.left, 'u');
  await terminal.sees('Rewind to iteration 1');
  terminal.press(KEY.enter);
  await terminal.sees('Back at the gate of iteration 1');
  expect(project.read('code.js')).toBe('const round = 1;\n');
});

test('in a diff of 50,000 lines I find my way by finding, file, search and mouse, and open the line in my editor', async () => {
  const tools = openFolder(makeFolder());
  tools.write({ edit: '#!/bin/sh\nprintf "%s|" "$@"; read -r _\n' });
  chmodSync(join(tools.dir, 'edit'), 0o755);
  const project = makeProject({
    env: { EDITOR: `${join(tools.dir, 'edit')} --wait` },
    cast: {
      actor(turn) {
        const lines = Array.from({ length: 50_000 }, (_, index) => `const value${index + 1} = ${index};\n`);
        turn.write('big $(id).js', lines.join(''));
      },
      adversarial: (turn) =>
        turn.verdict(0.3, {
          findings: [
            { text: 'Off by one', blocking: true, file: 'big $(id).js', line: 41_000 },
            { text: 'Says nothing of it', blocking: false, file: 'README.md', line: 1 },
          ],
        }),
    },
  });
  const terminal = project.open(RUN);
  await terminal.sees('judges disagree');

  terminal.press('v', KEY.enter);
  await terminal.sees(/› ?41000 \+const value41000 = 40999;.*\n.*┃ ✗ adversarial: Off by one/);
  terminal.press('E');
  await terminal.sees(`--wait|+41000|${project.dir}/big $(id).js|`);
  terminal.press(KEY.enter);
  await terminal.sees('Diff · iteration 1');

  terminal.press('/', 'value777 ', KEY.enter);
  await terminal.sees(/› +777 \+const value777 /);
  terminal.press(KEY.escape);
  await terminal.seesNo('n/N match');
  terminal.press(MOUSE.press(terminal.placeOf('README.md')));
  await terminal.sees(/README\.md unchanged[\s\S]*# Sample.*\n.*Says nothing of it/);
  terminal.press(']', KEY.enter);
  await terminal.sees(/Verdicts[\s\S]*› · README\.md:1 Says nothing of it/);
});

test('Ctrl+Z and Ctrl+C in my editor are the editor’s, and cost me neither the shell nor the cockpit', async () => {
  const project = makeProject({ env: { EDITOR: 'sh -c "echo editing; read -r _" editor', PS1: 'shell> ' } });
  await project.run();
  const shell = openTerminal('/bin/bash', ['--norc', '-i'], { cwd: project.dir, env: project.env });
  shell.press(`${process.execPath} ${ENBANC} attach`, KEY.enter);
  await shell.sees('✓ accepted');

  shell.press('d');
  await shell.sees('+iteration 1');
  shell.press('E');
  await shell.sees('editing');
  shell.press(KEY.ctrlZ);
  await shell.sees(/Stopped[\s\S]*shell> ?$/m);
  shell.press('fg', KEY.enter);
  await shell.sees(/fg\n.*attach/);
  shell.press(KEY.ctrlC);
  await shell.sees('Press Enter');
  shell.press(KEY.enter);
  await shell.sees('Diff · iteration 1');
  shell.press('?');
  await shell.sees('Step: release');
});
