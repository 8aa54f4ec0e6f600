import { ITERATIONS_TO_FIX } from '../../src/engine/controls/resume.ts';
import { hasPassed, isOnlyReview } from '../../src/engine/state/queries.ts';
import type { RunState } from '../../src/engine/state/state.ts';
import { proposeMessage } from '../../src/host/commit-message.ts';
import { lastTaskCommit } from '../../src/reports/tasks.ts';
import { send } from '../state/commands.ts';
import { openMenu, openPrompt } from '../state/dialog.ts';
import { getWholeRun } from '../state/run.ts';
import { say } from '../state/toast.ts';
import { getUi } from '../state/ui.ts';

export function openFix(): void {
  openMenu((run) => {
    const caps = { maxIterations: run.iterations.length + ITERATIONS_TO_FIX };
    return (
      whyNoFix(run) ?? {
        title: 'Fix',
        intro: `An author gets the open findings, and changes your files. It has up to ${ITERATIONS_TO_FIX} iterations.`,
        items: [
          { key: 'f', label: 'Have them mended', choose: () => send({ name: 'resume', caps, agents: {} }) },
        ],
      }
    );
  });
}

export function openAmend(): void {
  openPrompt(
    (run) =>
      whyNoAmend(run) ?? {
        title: 'Amend',
        intro: 'What else is to be done? Every role is told, and the whole change is judged again.',
        submit: (text) => send({ name: 'amend', text, caps: {}, agents: {} }),
      },
  );
}

export async function openCommit(passed: RunState): Promise<void> {
  const [value = '', ...body] = (await proposeMessage(passed)).split('\n');
  // The operator has gone on to something else meanwhile.
  if (getUi().dialog || getUi().typing) return;
  const below = body.length > 0 ? ` Below it: ${body.join(' ').trim().slice(0, 300)}` : '';
  const submit = (line: string): Promise<boolean> => {
    say('Committing…');
    return send({ name: 'commit', message: [line, ...body].join('\n') });
  };
  openPrompt(
    (run) =>
      whyNoCommit(run) ?? { title: 'Commit', intro: `The subject of the commit.${below}`, value, submit },
  );
}

export function openPullRequest(): void {
  const push = (isDraft: boolean) => (): Promise<boolean> => {
    say('Pushing…');
    return send({ name: 'pull-request', isDraft });
  };
  openMenu(
    (run) =>
      whyNoPullRequest(run) ?? {
        title: 'Pull request',
        intro: `${commitAdvice(run)}Its body is a short report of this run.`,
        items: [
          { key: 'p', label: 'Push, and open or update the pull request', choose: push(false) },
          { key: 'd', label: 'The same, as a draft', choose: push(true) },
        ],
        // A push cannot be taken back.
        selected: -1,
      },
  );
}

/** It is no refusal, since the operator may have committed with git, which only the push finds out. */
function commitAdvice({ committed, plan }: RunState): string {
  if (committed || plan.tasks || plan.commits !== null) return '';
  return `Only committed work is pushed. Unless you have used git, go back and press ${getUi().keymap.label('commit')}.\n\n`;
}

export function whyNoFix(state: RunState): string | null {
  return state.outcome === 'rejected' && isOnlyReview(state) ? null : 'That is for a review that has failed.';
}

export function whyNoAmend({ outcome, plan }: RunState): string | null {
  if (plan.tasks) return 'Add a task to the list, and start a new queue.';
  return outcome && outcome !== 'stopped'
    ? null
    : 'The run has not come to its end. Add to its task with a note.';
}

export function whyNoCommit(state: RunState): string | null {
  if (state.plan.tasks) return 'Each task that has passed is a commit already.';
  return hasPassed(state) ? null : 'Only work that has passed is committed.';
}

export function whyNoPullRequest(state: RunState): string | null {
  if (state.plan.tasks) {
    if (!state.outcome) return 'The queue has not finished. Wait for it, or stop it first.';
    return lastTaskCommit(getWholeRun()) ? null : 'No task has made a commit, so there is nothing to push.';
  }
  return hasPassed(state) ? null : 'Only work that has passed is pushed.';
}
