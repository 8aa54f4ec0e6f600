import { type Run, repo, type Task } from 'enbanc';
import { setBoxes } from './list/boxes.ts';
import type { Settings } from './setup.ts';

/** Each merge that fails costs another run of the task. */
const MOST_MERGES = 3;

export async function play(run: Run<string, unknown, Settings>): Promise<void> {
  const { settings } = run;
  await run.tasks((task) => playTask(task, settings), {
    tick: (text, passed) => setBoxes(text, settings.boxes, passed),
  });
}

/** The task goes through the protocol, and then through it again for as long as it does not merge. */
async function playTask(task: Task, { protocol, areIssues }: Settings): Promise<void> {
  const { id, text, passedIn } = task.item;
  const message = `${repo.subjectLine(text)}\n\n${areIssues ? `Closes #${id}\n\n` : ''}Enbanc-Task: ${id}`;
  if (passedIn && (await task.merge(null, message))) return;

  for (let merges = 0; merges < MOST_MERGES; merges++) {
    const gate = await task.call(protocol);
    if (!gate || (await task.merge(gate, message))) return;
  }
}
