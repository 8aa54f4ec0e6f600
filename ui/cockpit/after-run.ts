import { ITERATIONS_TO_FIX } from '../../src/engine/controls/resume.ts';
import { hasPassed, isOnlyReview } from '../../src/engine/state/queries.ts';
import type { RunState } from '../../src/engine/state/state.ts';
import { proposeMessage } from '../../src/host/commit-message.ts';
import { menu, prompt } from '../dialogs/dialog.ts';
import type { Cockpit } from './cockpit.ts';

export function openFix(cockpit: Cockpit): void {
  const caps = { maxIterations: cockpit.state.iterations.length + ITERATIONS_TO_FIX };
  const items = [
    { key: 'f', label: 'Have them mended', choose: () => cockpit.send({ name: 'resume', caps, agents: {} }) },
  ];
  const intro = `An author gets the open findings, and changes your files. It has up to ${ITERATIONS_TO_FIX} iterations.`;
  cockpit.set({ dialog: menu('Fix', items, intro) });
}

export function openAmend(cockpit: Cockpit): void {
  const intro = 'What else is to be done? Every role is told, and the whole change is judged again.';
  cockpit.set({
    dialog: prompt('Amend', intro, (text) => cockpit.send({ name: 'amend', text, caps: {}, agents: {} })),
  });
}

export async function openCommit(cockpit: Cockpit): Promise<void> {
  const [subject = '', ...body] = (await proposeMessage(cockpit.state)).split('\n');
  const commit = (line: string): Promise<boolean> => {
    cockpit.say('Committing…');
    return cockpit.send({ name: 'commit', message: [line, ...body].join('\n') });
  };
  const below = body.length > 0 ? ` Below it: ${body.join(' ').trim().slice(0, 300)}` : '';
  cockpit.set({ dialog: prompt('Commit', `The subject of the commit.${below}`, commit, { value: subject }) });
}

export function openPullRequest(cockpit: Cockpit): void {
  const push = (isDraft: boolean) => (): Promise<boolean> => {
    cockpit.say('Pushing…');
    return cockpit.send({ name: 'pull-request', isDraft });
  };
  const items = [
    { key: 'p', label: 'Push, and open or update the pull request', choose: push(false) },
    { key: 'd', label: 'The same, as a draft', choose: push(true) },
  ];
  // Nothing is selected, since a push cannot be taken back.
  cockpit.set({ dialog: menu('Pull request', items, 'Its body is a short report of this run.', -1) });
}

export function whyNoFix(state: RunState): string | null {
  return state.outcome === 'rejected' && isOnlyReview(state) ? null : 'That is for a review that has failed.';
}

export function whyNoAmend({ outcome }: RunState): string | null {
  return outcome && outcome !== 'stopped'
    ? null
    : 'The run has not come to its end. Add to its task with a note.';
}

export function whyNoCommit(state: RunState): string | null {
  return hasPassed(state) ? null : 'Only work that has passed is committed.';
}

export function whyNoPullRequest(state: RunState): string | null {
  return hasPassed(state) ? null : 'Only work that has passed is pushed.';
}
