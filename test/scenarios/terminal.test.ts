import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ENBANC, isRunning, makeProject } from '../support/project.ts';
import { KEY, openTerminal } from '../support/terminal.ts';

const RUN = ['run', 'Write the work down', '--yes'];

const slowActor = {
  actor: async (turn) => {
    console.log('\x1b[32mbefore the terminal closed\x1b[0m');
    await turn.cue('speak');
    console.log('while nobody was looking');
    await turn.cue('finish');
  },
};

function expectRestored({ screen }) {
  expect(screen.buffer.active.type).toBe('normal');
  expect(screen.modes).toMatchObject({
    bracketedPasteMode: false,
    mouseTrackingMode: 'none',
    sendFocusMode: false,
    wraparoundMode: true,
    synchronizedOutputMode: false,
  });
  expect(screen._core.coreService.isCursorHidden).toBe(false);
}

test('closing the terminal only detaches, and attaching again finds the panes intact', async () => {
  const project = makeProject({ cast: slowActor });
  const first = project.open(RUN);
  await first.sees('before the terminal closed');
  await first.close();
  project.cue('speak');
  await project.untilStatus({ state: 'running' });

  const second = project.open(['attach'], { cols: 80, rows: 24 });
  await second.sees(/before the terminal closed[\s\S]*while nobody was looking/);
  expect(second.cellOf('before the').getFgColor()).toBe(2);
  project.cue('finish');
  await second.sees('✓ accepted');
  expect(project.calls('actor')).toHaveLength(1);

  const { pid } = await project.status();
  second.press('q');
  await expect.poll(() => isRunning(pid)).toBe(false);
});

test('the newest terminal takes over', async () => {
  const project = makeProject({ cast: slowActor });
  const first = project.open(RUN);
  await first.sees('before the terminal closed');

  const second = project.open(['attach']);
  await second.sees('before the terminal closed');
  expect((await first.exited).code).toBe(0);
  expect(first.text()).toContain('Another terminal has taken over');
  expectRestored(first);
});

test('a finished run can be looked at again, panes included', async () => {
  const project = makeProject();
  await project.run();

  const terminal = project.open(['attach']);
  await terminal.sees(/✓ accepted[\s\S]*actor begins iteration 1/);
});

test('leaving can pause and detach, or stop the agents', async () => {
  const project = makeProject({ cast: slowActor });
  const first = project.open(RUN);
  await first.sees('before the terminal closed');
  first.press('q', 'p');
  expect((await first.exited).code).toBe(0);
  const [{ pid }] = project.calls('actor');
  expect(isRunning(pid)).toBe(true);

  const second = project.open(['attach']);
  await second.sees('pausing after this turn');
  second.press(KEY.ctrlC, 's');
  expect((await second.exited).code).toBe(130);
  expect(isRunning(pid)).toBe(false);
  expectRestored(second);
});

test('the terminal is restored when the host dies, and resume goes on', async () => {
  const project = makeProject({ cast: slowActor });
  const terminal = project.open(RUN);
  await terminal.sees('before the terminal closed');

  process.kill((await project.status()).pid, 'SIGKILL');
  expect((await terminal.exited).code).toBe(4);
  expect(terminal.text()).toContain('has died');
  expectRestored(terminal);

  project.cue('speak');
  project.cue('finish');
  await project.open(['resume']).sees('✓ accepted');
});

test('the terminal is restored on SIGTERM', async () => {
  const terminal = makeProject({ cast: slowActor }).open(RUN);
  await terminal.sees('before the terminal closed');

  process.kill(terminal.pid, 'SIGTERM');
  await terminal.exited;
  expectRestored(terminal);
});

test('Ctrl+C at any moment of the start leaves the terminal as it was', async () => {
  const project = makeProject({ cast: slowActor });
  const terminal = project.open(['run', 'Write the work down']);
  await expect.poll(() => terminal.raw(), { interval: 1 }).toContain('[?1049h');
  process.kill(terminal.pid, 'SIGINT');

  expect((await terminal.exited).code).toBe(130);
  expectRestored(terminal);
  expect(terminal.raw().split('[22;0t').length).toBe(terminal.raw().split('[23;0t').length);
});

test('Ctrl+Z gives the shell back, and fg the cockpit', async () => {
  const project = makeProject({ cast: slowActor });
  const shell = openTerminal('bash', ['--norc'], {
    cwd: project.dir,
    env: { ...project.env, PS1: 'shell> ' },
  });
  await shell.sees('shell>');
  shell.press(`"${process.execPath}" "${ENBANC}" run task --yes`, KEY.enter);
  await shell.sees('before the terminal closed');

  shell.press(KEY.ctrlZ);
  await shell.sees(/Stopped[\s\S]*shell>/);
  project.cue('speak');
  shell.press('fg', KEY.enter);
  await shell.sees(/SCORES[\s\S]*while nobody was looking/);
  shell.press('q', 'd');
  await shell.sees(/Detached[\s\S]*shell>/);
  shell.press('stty -a | grep -c -E -- "-(echo|icanon)( |$)"', KEY.enter);
  await shell.sees(/^0$/m);
});

test('shrinking to almost nothing in the middle of a dialog loses nothing', async () => {
  const project = makeProject({ cast: slowActor });
  const terminal = project.open(RUN);
  await terminal.sees('before the terminal closed');
  terminal.press('n', 'half a');
  await terminal.sees('half a');

  terminal.resize({ cols: 20, rows: 5 });
  await terminal.sees('small');
  terminal.resize({ cols: 120, rows: 40 });
  await terminal.sees('Note for actor');
  terminal.press(' thought', KEY.enter);
  await expect.poll(() => project.events('operator.noted')).toMatchObject([{ text: 'half a thought' }]);
});

test('the launch screen proposes the test command, and cancelling it leaves nothing behind', async () => {
  const project = makeProject({ files: { 'package.json': '{"scripts": {"test": "node -e 0"}}' } });
  const cancelled = project.open(['run', 'Write the work down'], { cols: 80, rows: 24 });
  await cancelled.sees(/adversarial +cast[\s\S]*checks +npm test +\(found in the project\)/);
  cancelled.press(KEY.escape);
  await cancelled.exited;
  expectRestored(cancelled);
  expect(existsSync(project.home)).toBe(false);

  const accepted = project.open(['run', 'Write the work down']);
  await accepted.sees('ready to start');
  accepted.press('c', ' --silent', KEY.enter);
  await accepted.sees('checks  npm test --silent');
  accepted.press(KEY.enter);
  await accepted.sees(/✓ accepted[\s\S]*✓ npm test --silent/);
});

test('home offers the demo, which shows a red check, a dissent, a fix and a pass', async () => {
  const terminal = makeProject().open([]);
  await terminal.sees('› d  Watch a demo');
  terminal.press(KEY.enter);
  await terminal.sees('› 1  tribunal');
  terminal.press(KEY.enter);
  await terminal.sees('agents are scripts, not models');
  terminal.press(KEY.enter);

  await terminal.sees('✗ npm test');
  await terminal.sees(/paused: judges disagree[\s\S]*path segment survives/);
  terminal.press('p');
  await terminal.sees(/iteration 3\/3 +✓ accepted/);
});

test('a headless run that needs a person stays while a terminal is attached, and leaves when that does', async () => {
  const project = makeProject({ cast: slowActor });
  const host = project.run('--pause-on', 'gate');
  await project.untilCalls('actor', 1);
  const terminal = project.open(['attach']);
  await terminal.sees('before the terminal closed');
  project.cue('speak');
  project.cue('finish');
  await terminal.sees('paused at the gate');

  terminal.press('q', 'd');
  expect((await host).exitCode).toBe(3);
});
