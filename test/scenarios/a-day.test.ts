// What a demanding user does in a day, one story for each hour that has one. The demo of the morning is in terminal.test.ts.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning, makeProject } from '../support/project.ts';
import { KEY } from '../support/terminal.ts';
import { serveWebhook } from '../support/webhook.ts';

const RUN = ['run', 'Write the work down', '--yes'];

test('09:00: beside uncommitted work I see the plan first, and an old failure is not blamed on the agent', async () => {
  const project = makeProject({
    config: { workspace: { copy: ['.env'] } },
    files: { '.gitignore': '.env\nnode_modules\n' },
    cast: {
      actor: (turn) => console.log(['mine.txt', '.env', 'node_modules/a/i.js'].map(turn.read).join(' ')),
    },
  });
  project.write({ 'mine.txt': 'draft', '.env': 'KEY=1', 'node_modules/a/i.js': 'dependency' });
  const terminal = project.open([
    'run',
    'Write it',
    '--protocol',
    'tribunal',
    '--check',
    'test -f missing',
    '--worktree',
  ]);

  await terminal.sees(
    /actor +cast[\s\S]*standard +cast[\s\S]*test -f missing[\s\S]*3 iterations[\s\S]*branch/,
  );
  expect(project.calls()).toEqual([]);
  terminal.press(KEY.enter);
  await terminal.sees(/fails before any work is done[\s\S]*⏎ answer/);
  terminal.press('2', KEY.enter);

  await terminal.sees(/✓ accepted[\s\S]*draft KEY=1 dependency/);
  expect(project.git('status', '--porcelain')).toBe('?? mine.txt');
});

test('09:20: I correct the author in its pane, and leave it a note without interrupting it', async () => {
  const project = makeProject({
    cast: {
      async actor(turn) {
        if (turn.iteration > 1) return;
        process.stdin.setRawMode(true);
        process.stdin.on('data', (bytes) =>
          process.stdout.write(JSON.stringify(bytes.toString()).slice(1, -1)),
        );
        console.log('going the wrong way');
        await turn.cue('finish');
      },
      judge: (turn) => turn.verdict(turn.iteration > 1 ? 0.9 : 0.5),
    },
  });
  const terminal = project.open(RUN);
  await terminal.sees('going the wrong way');

  terminal.press(KEY.enter, 'qp', KEY.ctrlC, '\x1b[200~use a map\x1b[201~', KEY.escape);
  await terminal.sees(/qp\\u0003use a map\\u001b[\s\S]*every key goes to it[\s\S]*Ctrl\+\] stop typing/);
  terminal.press(KEY.leavePane, 'n', 'Keep the name', '\x1bb', 'old ', '\x1bf', '\nfor now', KEY.enter);
  await terminal.sees('Noted for the next brief of actor');
  project.cue('finish');

  await terminal.sees('✓ accepted');
  expect(project.calls('actor').map(({ brief }) => brief.includes('Keep the old name\nfor now'))).toEqual([
    false,
    true,
  ]);
});

test('10:00: of 9, 9 and 4 I see the 4, its line a key later, uphold one finding and waive the other for good', async () => {
  const project = makeProject({
    config: { tribunal: { judge_types: ['standard', 'adversarial', 'security'] } },
    cast: {
      security(turn) {
        const crash = { text: 'Crashes when empty', blocking: true, file: 'work.txt', line: 1 };
        const naming = { text: 'The name is poor', blocking: true, file: 'README.md', line: 1 };
        const findings = turn.iteration === 1 ? [crash, naming] : [naming];
        return turn.verdict(turn.iteration === 1 ? 0.4 : 0.9, { passed: false, findings });
      },
    },
  });
  const terminal = project.open(RUN, { cols: 80, rows: 24 });
  await terminal.sees('judges disagree');

  terminal.press('v');
  await terminal.sees(/security +✗ fail 0\.40[\s\S]*› ✗ work\.txt:1 Crashes when empty/);
  terminal.press(KEY.enter);
  await terminal.sees(/› +1 \+iteration 1.*\n.*security: Crashes when empty/);
  terminal.press(']', ']', 'w');
  await terminal.sees(/Why may this stay\?.*\n.*The name is poor/);
  terminal.press('It is public API', KEY.enter);
  await project.untilCalls('security', 2);
  await terminal.sees('The gate waits for you');
  terminal.press('p');

  await terminal.sees(/iteration 2\/3 +✓ accepted/);
  expect(project.calls('actor')[1].brief).toMatch(
    /Waived findings[\s\S]*The name is poor[\s\S]*Crashes when empty/,
  );
});

test('11:30: my connection drops, I am told once of a command, and it does not run until I say so', async () => {
  const webhook = await serveWebhook();
  const project = makeProject({
    config: { command_policy: 'ask', notify: { webhook: webhook.url } },
    cast: {
      async actor(turn) {
        await turn.cue('migrate');
        turn.sh('triad exec -- touch migrated');
      },
    },
  });
  const first = project.open(RUN);
  await first.sees('actor begins');
  await first.close();
  project.cue('migrate');
  await expect
    .poll(() => webhook.bodies)
    .toEqual([{ text: expect.stringContaining('wants to run: touch migrated') }]);

  const second = project.open(['attach']);
  await second.sees(new RegExp(`\\$ touch migrated[\\s\\S]*in ${project.dir}[\\s\\S]*⏎ answer`));
  expect([second.titles.at(-1), second.bells()]).toEqual([expect.stringMatching(/^needs you - enbanc/), 0]);
  second.press(KEY.enter);
  expect(existsSync(join(project.dir, 'migrated'))).toBe(false);
  second.press('1', KEY.enter);

  await second.sees('✓ accepted');
  await expect.poll(() => [webhook.bodies.length, second.bells()]).toEqual([2, 1]);
  expect(existsSync(join(project.dir, 'migrated'))).toBe(true);
});

test('13:00: a vendor hits its limit, I see for how long and swap, and am warned of the kinship', async () => {
  const project = makeProject({
    config: { roles: { actor: { model: 'claude-opus-5' }, standard: { model: 'gpt-6' } } },
    cast: { standard: (turn) => (turn.model === 'gpt-6' ? 'RATE-LIMITED: 3000' : undefined) },
  });
  const terminal = project.open(RUN, { cols: 200, rows: 50 });
  await terminal.sees(/rate limit, 49m\d\ds to go[\s\S]*rate limit until \d\d:\d\d/);
  expect(terminal.bells()).toBe(1);

  terminal.press('e', 'r', '2');
  await terminal.sees('understudy');
  terminal.press(KEY.up, KEY.enter, 'claude-sonnet-5', KEY.enter);

  await terminal.sees(/✓ accepted[\s\S]*The author and a judge are from one model/);
  expect(project.events('operator.reassigned')).toMatchObject([
    { role: 'standard', model: 'claude-sonnet-5' },
  ]);
  expect(project.events('iteration.started')).toHaveLength(1);
});

test('14:30: I am told that a round is worse and a test file shrank, go back, and step from there', async () => {
  const project = makeProject({
    files: { 'a.test.js': "test('a', () => {\n  expect(1).toBe(1);\n  expect(2).toBe(2);\n});\n" },
    cast: {
      actor(turn) {
        if (turn.iteration === 2) turn.write('a.test.js', "test('a', () => {\n  expect(1).toBe(1);\n});\n");
      },
      judge: (turn) => turn.verdict([0.7, 0.4, 0.9][turn.iteration - 1]),
    },
  });
  const terminal = project.open([...RUN, '--pause-on', 'gate'], { cols: 200, rows: 50 });
  await terminal.sees(/iteration 1\/3 +‖ paused at the gate/);
  terminal.press('p');
  await terminal.sees(/! a\.test\.js: .*assertion[\s\S]*! This is worse than iteration 1/);

  terminal.press('u', KEY.enter, KEY.enter);
  await terminal.sees('Back at the gate of iteration 1');
  expect(project.read('a.test.js')).toContain('expect(2)');
  terminal.press('s');
  await terminal.sees('paused before actor');
  terminal.press('s');
  await terminal.sees('paused before jury');
});

test('16:00: I mend a typo, the pass turns stale, only the review runs again, and I copy the receipt', async () => {
  const project = makeProject();
  const terminal = project.open([...RUN, '--check', 'test -f README.md']);
  await terminal.sees('✓ accepted');

  project.write({ 'work.txt': 'mended by hand\n' });
  terminal.press(KEY.focus);
  await terminal.sees(/accepted, stale[\s\S]*work\.txt changed since\. p judges the files again/);
  terminal.press('p');
  await project.untilCalls('meta', 2);
  await terminal.sees(/✓ accepted[\s\S]*The gate passed/);
  expect(project.calls('actor')).toHaveLength(1);

  terminal.press('Y');
  await terminal.sees('Copied');
  const { stdout: receipt } = await project.enbanc('report');
  expect(terminal.copied.map((text) => text.trim())).toEqual([receipt.trim()]);
  expect(receipt).toMatch(/unknown[\s\S]*test -f README\.md[\s\S]*0\.90/);
});

test('18:00: headless with a time cap, the exit code and ten lines say what happened, and nothing runs on', async () => {
  const project = makeProject({ cast: { actor: (turn) => void turn.sh('sleep 1') } });
  const terminal = project.open([...RUN, '--headless', '--time-limit', '1s']);

  expect((await terminal.exited).code).toBe(5);
  const { stdout: summary } = await project.enbanc('status');
  expect(summary).toContain('time limit of 1s is reached');
  expect(summary.split('\n').length).toBeLessThanOrEqual(10);
  expect(terminal.text()).toContain('time limit of 1s is reached');
  expect([...project.calls(), ...project.events('host.started')].filter(({ pid }) => isRunning(pid))).toEqual(
    [],
  );
});
