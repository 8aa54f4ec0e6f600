import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { runTests, section, show } from 'enbanc/demo';
import { callOf, type DemoTask, type Example, ownTask, sourceOf, TASKS, testOf } from './tasks.ts';

const LONGEST_WAIT_MS = 10_000;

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
  if (!isSentBack && task.depends.length === 0) await waitForPeers();

  // A task's reviews are counted across its builders, so one that takes over must not repeat the first mistake.
  const source = task.drafts.at(isSentBack || brief.includes('Another builder began') ? -1 : 0) ?? '';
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

/** A script can be done before the next worktree is ready, and the first wave is there to be seen at work at once. */
async function waitForPeers(): Promise<void> {
  const tests = TASKS.filter(({ depends }) => depends.length === 0).map(
    (task) => `../${task.id}-1-1/${testOf(task)}`,
  );
  const deadline = Date.now() + LONGEST_WAIT_MS;
  while (Date.now() < deadline && !tests.every((path) => existsSync(path))) await sleep(50);
}

function testCase(task: DemoTask, example: Example): string {
  const call = callOf(task, example);
  return `\ntest('${call}', () => {\n  assert.equal(${call}, ${JSON.stringify(example[1])});\n});\n`;
}
