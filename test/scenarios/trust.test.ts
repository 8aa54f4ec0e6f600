import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';
import { KEY } from '../support/terminal.ts';

const RUN = ['run', 'Write the work down', '--yes'];

test('the tampering question shows the hunk, and a stray Enter answers nothing', async () => {
  const project = makeProject({
    files: { 'a.test.js': "test('adds', () => {\n  expect(1 + 1).toBe(2);\n});\n" },
    cast: { actor: (turn) => turn.write('a.test.js', turn.read('a.test.js').replace('test(', 'test.skip(')) },
  });
  const terminal = project.open(RUN, { cols: 80, rows: 24 });

  await terminal.sees(/Inbox · tampering[\s\S]*\+test\.skip\('adds'[\s\S]*⏎ answer/);
  terminal.press(KEY.enter, KEY.escape);
  await terminal.sees('GATE held for you');
  terminal.press('i', '1', KEY.enter);
  await terminal.sees('✓ accepted');
});

test('the scoreboard keeps the ledger, and a finding is waived by key', async () => {
  const project = makeProject({
    cast: {
      adversarial: (turn) => {
        if (turn.brief.includes('Waived findings')) return;
        const naming = { text: 'The name is poor', blocking: true, file: 'ghost.txt' };
        const crash = { text: 'Crashes when empty', blocking: true, file: 'work.txt', line: 1 };
        return turn.verdict(0.4, { findings: turn.iteration === 1 ? [naming, crash] : [naming] });
      },
    },
  });
  const terminal = project.open(RUN);
  await terminal.sees(/judges disagree[\s\S]*✗ unverified ghost\.txt +new/);
  terminal.press('p');
  await terminal.sees(/FINDINGS 2 → 1[\s\S]*ghost\.txt +repeated[\s\S]*✓ work\.txt:1 Crashes.* fixed/);

  terminal.press('w', KEY.enter, 'It is public API', KEY.enter);
  await terminal.sees(/iteration 2\/3 +✓ accepted[\s\S]*ghost\.txt.* waived/);
});

test('a finished run is rewound by key, and the abandoned iteration stays readable', async () => {
  const project = makeProject({ cast: { judge: (turn) => turn.verdict(turn.iteration === 1 ? 0.6 : 0.3) } });
  await project.run('--max-iterations', '2');
  const terminal = project.open(['attach']);
  await terminal.sees(/✗ rejected[\s\S]*worse than iteration 1/);

  terminal.press('u');
  await terminal.sees('Iteration 1 0.60 (best)');
  terminal.press(KEY.enter, KEY.enter);
  await terminal.sees(/paused at the gate[\s\S]*Back at the gate of iteration 1.*enbanc restore/);
  expect(project.read('work.txt')).toBe('iteration 1\n');
  terminal.press('v', KEY.right, '2');
  await terminal.sees(/iteration 2 \(abandoned\)[\s\S]*standard gives 0\.3/);
  terminal.press('o', 'p', 'best we have', KEY.enter);
  await terminal.sees('✓ overridden');
});
