import { formatDuration } from '../../src/base/quantities.ts';
import { isWorking, waitingGate } from '../../src/engine/state/queries.ts';
import type { RunState } from '../../src/engine/state/state.ts';
import { rolesInDialog } from '../../src/engine/state/status.ts';
import { cost, iterationText, pauseReason } from '../../src/reports/facts.ts';
import type { Cockpit } from '../cockpit/cockpit.ts';
import { glyph, tone } from '../style/tone.ts';
import { joinFitting, spread, widthOf } from '../style/width.ts';

export function headerLine(cockpit: Cockpit): string {
  const { state, ui, run, playback } = cockpit;
  const { id, plan, iteration } = state;
  const width = ui.size.cols;
  const workedMs = state.workedMs + (isWorking(state) ? (run.now?.() ?? Date.now()) - state.updatedAt : 0);
  const waiting = needsOf(cockpit);
  const needs = waiting > 0 ? tone.attention(tone.strong(`${glyph.working} ${waiting} needs you`)) : '';
  const spent = plan.scripted ? 'scripted agents' : cost(state);
  const right = joinFitting(
    [
      { text: tone.faint(spent), rank: 0 },
      { text: tone.faint(formatDuration(workedMs)), rank: 1 },
      { text: needs, rank: 2 },
    ],
    '  ',
    Math.max(14, width - 56),
  );
  const names = [
    { text: tone.strong(playback ? 'replay' : 'enbanc'), rank: 2 },
    { text: plan.protocol, rank: 1 },
    { text: id, rank: 0 },
  ];
  const standing = joinFitting(
    [
      { text: iteration > 0 ? iterationText(state) : '', rank: 0 },
      {
        text:
          ui.stale.length > 0
            ? tone.attention(`${glyph.warning} ${state.outcome}, stale`)
            : statusText(state),
        rank: 1,
      },
    ],
    '   ',
    width - widthOf(right) - 3,
  );
  const room = width - widthOf(right) - widthOf(standing) - 7;
  const left = room >= 'enbanc'.length ? `${joinFitting(names, ' · ', room)}   ${standing}` : standing;
  return ` ${spread(left, right, width - 2)}`;
}

/** For a tab or a window that is out of sight. It holds no word of an agent's. */
export function windowTitle(cockpit: Cockpit): string {
  const { state, playback } = cockpit;
  const isWaiting = needsOf(cockpit) > 0 || Boolean(waitingGate(state)?.hold);
  const standing = state.outcome ?? (isWaiting ? 'needs you' : pauseReason(state) ? 'paused' : 'running');
  return `${playback ? 'replay' : standing} - enbanc ${state.id}`;
}

export function statusText(state: RunState): string {
  const { outcome, questions, controls } = state;
  if (outcome === 'accepted' || outcome === 'overridden') {
    return tone.good(tone.strong(`${glyph.pass} ${outcome}`));
  }
  if (outcome) return tone.bad(tone.strong(`${glyph.fail} ${outcome}`));
  if (controls.stopping) return tone.attention('stopping');
  if (controls.frozen) return tone.attention(`${glyph.frozen} frozen`);
  if (questions.length > 0 && !isWorking(state)) return tone.attention(`${glyph.paused} waiting for you`);
  const reason = pauseReason(state);
  return reason ? tone.attention(`${glyph.paused} ${reason}`) : tone.accent(`${glyph.working} running`);
}

function needsOf({ state, vitals }: Cockpit): number {
  return state.questions.length + rolesInDialog(vitals).length;
}
