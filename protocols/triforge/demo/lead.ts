import { readdirSync } from 'node:fs';
import { show } from 'enbanc/demo';
import { callOf, sourceOf, TASKS, testOf } from './tasks.ts';

export async function analyse(): Promise<object> {
  const sources = readdirSync('src').map((name) => `src/${name}`);
  for (const path of [...sources, 'package.json']) await show('action', `Read ${path}`);
  const architecture = `One function to a module (${sources.join(', ')}), each with a test in test/.`;
  await show('speech', architecture);
  return { architecture, patterns: ['Tests use node:test and strict assertions'] };
}

export async function plan(): Promise<object> {
  for (const { id, title, depends } of TASKS) {
    await show('action', `${id} ${title}${depends.length > 0 ? `, after ${depends.join(' and ')}` : ''}`);
  }
  const tasks = TASKS.map((task) => ({
    id: task.id,
    title: task.title,
    files: [sourceOf(task), testOf(task)],
    depends: task.depends,
    accept: task.examples
      .map((example) => `${callOf(task, example)} is ${JSON.stringify(example[1])}`)
      .join('; '),
  }));
  return { tasks, contracts: TASKS.map((task) => `- ${sourceOf(task)} exports ${task.exported}`).join('\n') };
}

export async function checkPlan(brief: string): Promise<object> {
  const missing = TASKS.filter((task) => !brief.includes(testOf(task)));
  const problems = missing.map(({ id }) => `${id} has no test`);
  await show(
    problems.length === 0 ? 'good' : 'bad',
    problems.join('; ') || 'Every task has a test of its own.',
  );
  return { verdict: problems.length === 0 ? 'APPROVED' : 'NEEDS_REVISION', problems };
}

/** Only the operator sends the demo's merged work back, and a script cannot follow their guidance. */
export async function fix(brief: string): Promise<object> {
  const summary = 'A script has no fix to offer, so the files stay as they are.';
  await show('speech', summary);
  const numbers = [...brief.matchAll(/^(\d+)\. \[/gm)].map(([, number]) => Number(number));
  return {
    summary,
    dispositions: numbers.map((finding) => ({ finding, disposition: 'deferred', reason: summary })),
  };
}

export async function wrap(): Promise<object> {
  const summary = 'Added readingTime, with countWords and formatDuration.';
  await show('speech', summary);
  return {
    summary,
    lessons: ['Splitting a text at spaces counts one word in an empty text; match the words instead'],
  };
}
