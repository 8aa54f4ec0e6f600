import { canRewind, judgedIterations, waitingGate } from '../../src/engine/state/queries.ts';
import type { RunState } from '../../src/engine/state/state.ts';
import type { Cockpit } from './cockpit.ts';

export function isHalted(state: RunState): boolean {
  return state.controls.paused || state.controls.frozen || waitingGate(state)?.released === false;
}

export function mayJudgeAgain({ state, ui }: Cockpit): boolean {
  return state.outcome !== null && ui.stale.length > 0 && state.plan.commits === null;
}

export function whyNoTyping({ state, ui, keymap, playback }: Cockpit): string | null {
  if (ui.selection || ui.view) return null;
  if (playback) return 'This is a replay: nobody reads your keys.';
  if (state.lastTurns.get(ui.focus)?.state === 'running') return null;
  return `${ui.focus} is not at work.${state.outcome ? '' : ` Leave it a note with ${keymap.label('note')}.`}`;
}

export function whyNoRewind(state: RunState): string | null {
  const judged = judgedIterations(state);
  if (judged.length === 0) return 'No gate has taken effect yet.';
  const isPossible = judged.some(({ number }) => canRewind(state, number));
  return isPossible
    ? null
    : 'An earlier version of Enbanc stored this run without its branch, so it cannot be rewound.';
}

export function onceFinished({ state }: Cockpit): string | null {
  return state.outcome ? `The run has finished (${state.outcome}).` : null;
}
