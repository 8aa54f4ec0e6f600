import { UsageError } from '../../base/errors.ts';
import { citeFinding } from '../findings/ledger.ts';
import { partNamed } from '../findings/subject.ts';
import type { EventBody } from '../journal/events.ts';
import { authorOf, currentIteration } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import { type CommandOf, type CommandResult, requiredText } from './command.ts';
import { unfinishedTask } from './tasks.ts';

/** The operator's own blocker. It holds the gate until the reviewers all rule that it is mended, or it is waived. */
export function comment(
  state: RunState,
  { file, line, text, task: typed }: CommandOf<'comment'>,
): CommandResult {
  const task = state.plan.tasks || typed !== undefined ? unfinishedTask(state, typed) : null;
  const latest = task
    ? task.submissions.at(-1)
    : state.iterations.findLast(({ subject }) => subject)?.subject;
  const tree = latest?.tree ?? state.base?.tree;
  if (!tree) throw new UsageError('The run has not read your files yet. Comment once it has begun.');
  let number = state.comments.length + 1;
  // A reviewer may have given that id to a finding of its own.
  while (state.findings.has(`c-${number}`)) number++;
  const id = `c-${number}`;
  const finding = {
    id,
    file,
    line,
    text: requiredText(text, 'The comment'),
    blocking: true,
    unverified: null,
    waived: false,
  };

  const events: EventBody[] = [
    { type: 'operator.commented', finding, tree, part: task && partNamed(task.id) },
  ];
  // No gate may be left to hold, and a note that nobody has received holds the end of the run.
  if (currentIteration(state)?.gate?.passed) {
    const { role } = authorOf(state);
    events.push({
      type: 'operator.noted',
      role,
      text: citeFinding(finding),
      interrupts: false,
      forAnyAuthor: true,
    });
  }
  return { events, message: `Added the finding ${id}. The work cannot pass while it is open.` };
}
