import { canRewind, judgedIterations, waitingGate } from '../../src/engine/state/queries.ts';
import type { RunState } from '../../src/engine/state/state.ts';
import { getPlayback } from '../state/run.ts';
import { getUi } from '../state/ui.ts';

export function isHalted(run: RunState): boolean {
  return run.controls.paused || run.controls.frozen || waitingGate(run)?.released === false;
}

export function mayJudgeAgain({ outcome, plan }: RunState): boolean {
  return outcome !== null && getUi().stale.length > 0 && plan.commits === null;
}

export function whyNoTyping({ lastTurns, outcome }: RunState): string | null {
  const { selection, view, focus, keymap } = getUi();
  if (selection || view) return null;
  if (getPlayback()) return 'This is a replay: nobody reads your keys.';
  if (lastTurns.get(focus)?.state === 'running') return null;
  return `${focus} is not at work.${outcome ? '' : ` Leave it a note with ${keymap.label('note')}.`}`;
}

export function whyNoRewind(run: RunState): string | null {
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

export function onceFinished({ outcome }: RunState): string | null {
  return outcome ? `The run has finished (${outcome}).` : null;
}

export function inReplay(): string | null {
  return getPlayback() ? 'This is a replay: it changes nothing.' : null;
}
