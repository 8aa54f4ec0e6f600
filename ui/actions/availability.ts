import { canRewind, judgedIterations, waitingGate } from '../../src/engine/state/queries.ts';
import type { RunState } from '../../src/engine/state/state.ts';
import { paneSeats } from '../state/pane-seats.ts';
import { getPlayback } from '../state/run.ts';
import { getUi } from '../state/ui.ts';

export function isHalted(run: RunState): boolean {
  return run.controls.paused || run.controls.frozen || waitingGate(run)?.released === false;
}

export function mayJudgeAgain({ outcome, plan }: RunState): boolean {
  return outcome !== null && getUi().stale.length > 0 && plan.commits === null;
}

export function whyNoPane(run: RunState): string | null {
  const { view, keymap } = getUi();
  return view || paneSeats(run).length > 0
    ? null
    : `No pane is open. ${keymap.label('tasks')} lists the tasks.`;
}

export function whyNoTyping(run: RunState): string | null {
  const { lastTurns, outcome } = run;
  const { selection, view, focus, keymap } = getUi();
  if (selection || view) return null;
  if (getPlayback()) return 'This is a replay: nobody reads your keys.';
  if (lastTurns.get(focus)?.state === 'running') return null;
  return `${focus} is not at work.${outcome ? '' : ` Leave it a note with ${keymap.label('note')}.`}`;
}

export function whyNoOverride({ plan }: RunState): string | null {
  const key = getUi().keymap.label('break');
  return plan.tasks
    ? `A task that waits at its gate asks in the inbox. ${key} chooses when gates wait.`
    : null;
}

export function whyNoRewind(run: RunState): string | null {
  if (run.plan.tasks) return 'The tasks are commits on the run’s branch, so go back with git.';
  const judged = judgedIterations(run);
  if (judged.length === 0) return 'No gate has taken effect yet.';
  const isPossible = judged.some(({ number }) => canRewind(run, number));
  return isPossible
    ? null
    : 'An earlier version of Enbanc stored this run without its branch, so it cannot be rewound.';
}

/** The next review of a change goes by the waivers of a finished one. */
export function whyNoWaiver(run: RunState): string | null {
  return run.plan.change ? null : onceFinished(run);
}

/** For what is said to one task of a queue. */
export function onceTaskEnded({ tasks }: RunState, id: string | undefined): string | null {
  return tasks.get(id ?? '')?.ended ? `Task ${id} has ended.` : null;
}

export function onceFinished({ outcome }: RunState): string | null {
  return outcome ? `The run has finished (${outcome}).` : null;
}

export function inReplay(): string | null {
  return getPlayback() ? 'This is a replay: it changes nothing.' : null;
}
