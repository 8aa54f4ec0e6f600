import { judgedIterations, waitingGate } from '../../src/engine/state/queries.ts';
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
  if (state.plan.commits !== null) return `${state.plan.protocol} makes commits, so it cannot be rewound.`;
  return judgedIterations(state).length === 0 ? 'No gate has taken effect yet.' : null;
}

export function onceFinished({ state }: Cockpit): string | null {
  return state.outcome ? `The run has finished (${state.outcome}).` : null;
}
