import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { show } from '../stage/pane.ts';
import { runTests } from '../stage/run-tests.ts';
import { section } from '../stage/turn.ts';
import { callOf, type DemoTask, type Example, ownTask, sourceOf, TASKS, testOf } from './tasks.ts';

export async function build(brief: string): Promise<object> {
  const task = ownTask();
  const isSentBack = section(brief, 'The review of your work') !== undefined;
  await show('speech', isSentBack ? 'The reviewer is right. Its case goes into the test.' : task.title);
  const header = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ${task.exported} } from '../${sourceOf(task)}';
`;
  const examples = isSentBack ? [...task.examples, ...task.probes] : task.examples;
  await show('action', `Write ${testOf(task)}`);
  writeFileSync(testOf(task), header + examples.map((example) => testCase(task, example)).join(''));

  const source = task.drafts.at(isSentBack ? -1 : 0) ?? '';
  await show('action', `Write ${sourceOf(task)}`);
  writeFileSync(sourceOf(task), source);
  for (const line of source.split('\n').filter(Boolean)) await show('added', line.trim());
  return { summary: `Wrote ${task.exported}: ${await runTests()}.` };
}

/** Adds a test for each edge case that has none. */
export async function test(): Promise<object> {
  let added = 0;
  for (const task of TASKS) {
    const written = readFileSync(testOf(task), 'utf8');
    for (const probe of task.probes.filter((example) => !written.includes(callOf(task, example)))) {
      await show('added', `test ${callOf(task, probe)}`);
      appendFileSync(testOf(task), testCase(task, probe));
      added += 1;
    }
  }
  return { summary: `Added ${added} edge cases: ${await runTests()}.` };
}

function testCase(task: DemoTask, example: Example): string {
  const call = callOf(task, example);
  return `\ntest('${call}', () => {\n  assert.equal(${call}, ${JSON.stringify(example[1])});\n});\n`;
}
