import { type Merged, prompts, type Run, repo, type Task } from 'enbanc';
import { setBoxes } from './list/boxes.ts';
import type { Item } from './list/item.ts';
import mergePrompt from './prompts/merge.md';
import taskPrompt from './prompts/task.md';
import type { Settings } from './setup.ts';

/** Each merge that fails costs another run of the task. */
const MOST_MERGES = 3;

export async function play(run: Run<string, unknown, Settings>): Promise<void> {
  const { settings } = run;
  const items = new Map(settings.items.map((item) => [item.id, item]));
  await run.tasks((task) => playTask(task, items.get(task.item.id) as Item, settings), {
    tick: (text, passed) => setBoxes(text, settings.items, passed),
  });
}

/** The task goes through the protocol, and then through it again for as long as it does not merge. */
async function playTask(task: Task, item: Item, { protocol, file, preamble }: Settings): Promise<void> {
  const brief = prompts.fill(taskPrompt, { ...item, file, preamble }).trim();
  const message = `${repo.subjectLine(item.text)}\n\n${file ? '' : `Closes #${item.id}\n\n`}Enbanc-Task: ${item.id}`;
  let merged: Merged | null = task.item.passedIn ? await task.merge(null, message) : null;

  for (let merges = 0; merges < MOST_MERGES && !merged?.passed; merges++) {
    const setback =
      merged && prompts.fill(mergePrompt, { ...merged, red: prompts.checkViews({ checks: merged.red }) });
    const gate = await task.call(protocol, { task: setback ? `${brief}\n\n${setback.trim()}` : brief });
    if (!gate) return;
    merged = await task.merge(gate, message);
  }
}
