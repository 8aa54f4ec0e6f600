import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';
import { KEY } from '../support/terminal.ts';

const LIST = ['Write one', 'Write two', 'Write three', 'Write four (depends on T3)']
  .map((text, index) => `- [ ] T${index + 1} ${text}\n`)
  .join('');

test('I watch a queue on a small screen, speak to one task, answer another, and read the morning page', async () => {
  const project = makeProject({
    files: { 'tasks.md': LIST },
    cast: {
      async work(turn) {
        const task = process.env.ENBANC_TASK;
        await turn.cue(`work-${task}`);
        // T2 changes nothing, which is a question.
        if (task !== 'T2')
          turn.write(`${task}.txt`, turn.brief.includes('Say please') ? 'please\n' : 'now\n');
        return 'Done.';
      },
      async judge(turn) {
        const task = process.env.ENBANC_TASK;
        if (task === 'T3')
          return turn.verdict(0.2, {
            findings: [{ text: 'Too plain', blocking: true, file: 'T3.txt', line: 1 }],
          });
        await turn.cue('judge');
        const isPolite = turn.read('T1.txt') === 'please\n';
        return turn.verdict(isPolite ? 0.9 : 0.4, {
          rulings: isPolite ? [{ id: 'c-1', stands: false }] : [],
        });
      },
    },
  });
  const run = ['queue', 'tasks.md', '--yes', '--parallel', '4', '--max-iterations', '2'];
  const terminal = project.open(run, { cols: 80, rows: 24 });
  await terminal.sees(
    /1 ● T1 Write one +♥[\s\S]*2 ● T2 Write two +♥[\s\S]*3 ● T3 Write three +♥[\s\S]*· T4 Write four/,
  );
  expect(terminal.text()).not.toContain('override');

  // The question of one task neither stops the others nor takes the screen.
  project.cue('work-T2');
  await terminal.sees(/! T2 Write two +needs you/);
  expect(terminal.text()).toMatch(/● running[\s\S]*actor-T1/);
  expect(terminal.text()).not.toContain('Inbox');

  project.cue('work-T1');
  await terminal.sees(/(standard|adversarial)-T1/);
  terminal.press('1', 'O');
  await terminal.sees(/T1 .*actor ✓ ─ checks none ─ \[jury/);
  terminal.press('n', 'Be kind', KEY.enter);
  await terminal.sees('Added to task T1.');
  terminal.press('d');
  await terminal.sees(/Diff · T1 · iteration 1[\s\S]*\+now/);
  terminal.press(KEY.down, '#', 'Say please', KEY.enter);
  await terminal.sees('operator: Say please [c-1]');
  expect(project.events('operator.noted')).toMatchObject([{ task: 'T1', text: 'Be kind' }]);
  expect(project.events('operator.commented')).toMatchObject([{ part: 'submission/T1' }]);
  terminal.press(KEY.escape);
  await terminal.seesNo('Diff · T1');
  terminal.press(KEY.escape);
  await terminal.sees('T3 Write three');

  // When only the operator can move it, the list comes up.
  project.cue('judge');
  project.cue('work-T3');
  await terminal.sees(/WAITING 1[\s\S]*T2[\s\S]*FAILED 1[\s\S]*T3 Write three +✗\.20 ✗\.20[\s\S]*PASSED 1/);
  await terminal.sees('i inbox');
  terminal.press(KEY.end, KEY.enter);
  await terminal.sees(/T1 .*merge ✓/);
  terminal.press('i');
  await terminal.sees(/Inbox[\s\S]*Task T2/);
  expect(terminal.text()).not.toContain('merge ✓');
  await project.enbanc('stop');
  await terminal.sees(/✗ stopped[\s\S]*P pull request/);
  expect((await project.enbanc('status')).stdout).toMatch(
    /T2 +Write two\n +the run ended before it was done/,
  );
  // A refusal that is wider than the screen still says what to do.
  terminal.press('P', 'p');
  await terminal.sees(/no\s+remote[\s\S]*OWNER\/NAME\.git/);
  await terminal.close();

  for (const command of ['attach', 'replay']) {
    const morning = project.open([command]);
    await morning.sees(
      /Tasks · cost unknown[\s\S]*overall 0\.20 < 0\.75[\s\S]*T3, which failed[\s\S]*T1 Write one +✗\.40 ✓\.90/,
    );
    morning.press('v');
    await morning.sees(/Verdicts · T3 · iteration 2[\s\S]*T3\.txt:1 Too plain/);
    morning.press(KEY.left, KEY.enter);
    await morning.sees(/Diff · T3 · iteration 1[\s\S]*\+now[\s\S]*Too plain/);
    morning.press('l', KEY.end, KEY.enter);
    await morning.sees(/T1 · iteration 2 .*gate ✓ ─ merge ✓[\s\S]*actor begins[\s\S]*ITERATIONS/);
    expect(morning.text()).not.toMatch(/Too plain|rewind|C commit|amend/);
    await morning.close();
  }
});
