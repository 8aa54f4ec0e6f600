import { listed } from '../../src/base/quantities.ts';
import { isOnlyReview, waitingGate } from '../../src/engine/state/queries.ts';
import type { RunState } from '../../src/engine/state/state.ts';
import { rolesInDialog } from '../../src/engine/state/status.ts';
import { nextMove } from '../../src/engine/turn/retry.ts';
import type { Outcome } from '../../src/engine/vocabulary.ts';
import type { Playback } from '../../src/host/replay/playback.ts';
import { oneLine } from '../../src/reports/plain.ts';
import { describeEvent } from '../../src/reports/progress.ts';
import { mayJudgeAgain } from '../cockpit/availability.ts';
import type { Cockpit } from '../cockpit/cockpit.ts';
import { fieldLines } from '../dialogs/lines.ts';
import { glyph, tone } from '../style/tone.ts';
import { clip } from '../style/width.ts';

const ENDINGS: Record<Outcome, string> = {
  accepted: 'The gate passed.',
  overridden: 'Accepted by your override.',
  rejected: 'The iterations ran out.',
  stopped: 'Stopped.',
};

/** The one thing most worth saying now. */
export function noticeLine(cockpit: Cockpit): string {
  return ` ${clip(notice(cockpit), cockpit.ui.size.cols - 2)}`;
}

function notice(cockpit: Cockpit): string {
  const { state, ui, playback } = cockpit;
  if (ui.typing) {
    const isListening = state.lastTurns.get(ui.focus)?.state === 'running';
    const text = isListening
      ? `Typing into ${ui.focus}: every key goes to it.`
      : `The turn of ${ui.focus} has ended: keys go nowhere.`;
    return tone.attention(text);
  }
  if (ui.search?.field) return fieldLines(ui.search.field, ui.size.cols - 2, 1, '/')[0] ?? '';
  if (ui.toast) {
    return ui.toast.isRefusal
      ? tone.attention(`${glyph.warning} ${oneLine(ui.toast.text)}`)
      : oneLine(ui.toast.text);
  }
  if (playback) return caption(playback);
  if (state.outcome && ui.stale.length === 0) return ending(cockpit, state.outcome);
  const need = needOf(cockpit);
  return need === null ? tone.faint(oneLine(state.plan.task)) : tone.attention(oneLine(need));
}

function ending({ state, keymap }: Cockpit, outcome: Outcome): string {
  const { committed, pushed, plan } = state;
  if (committed && pushed?.commit === committed.commit) return `The work is in ${oneLine(pushed.url)}`;
  if (committed) {
    return `The work is committed, as ${committed.commit.slice(0, 7)}. ${keymap.label('pull-request')} opens a pull request.`;
  }
  if (!plan.change || !isOnlyReview(state) || outcome === 'stopped')
    return `${ENDINGS[outcome]} The work is ${whereIsWork(state)}.`;
  const ends = oneLine(`The change from ${plan.change.base.label} to ${plan.change.head.label}`);
  return outcome === 'rejected'
    ? `${ends} failed. ${keymap.label('fix')} hands the findings to an author.`
    : `${ends} passed.`;
}

function needOf(cockpit: Cockpit): string | null {
  const { state, ui, keymap } = cockpit;
  if (state.outcome) {
    const next = mayJudgeAgain(cockpit) ? ` ${keymap.label('pause')} judges the files again.` : '';
    return `The pass is stale: ${listed(ui.stale)} changed since.${next}`;
  }
  const [question] = state.questions;
  if (question) return ui.view?.kind === 'inbox' ? '' : `${glyph.working} ${question.text}`;
  const [dialog] = rolesInDialog(cockpit.vitals);
  if (dialog)
    return `${dialog.role} ${dialog.reason}. Choose its pane, and press ${keymap.label('type')} to answer.`;
  const gate = waitingGate(state);
  if (!gate) return rateLimit(cockpit);
  const [go, override, why] = [keymap.label('pause'), keymap.label('override'), keymap.label('verdicts')];
  const hint = ui.view ? '' : `, ${why} shows why`;
  return `The gate waits for you: ${go} lets it ${gate.decision.passed ? 'pass' : 'block'}, ${override} overrides it${hint}.`;
}

function rateLimit({ state, keymap }: Cockpit): string | null {
  for (const [role, { key }] of state.lastTurns) {
    const move = nextMove(state.setbacks.get(key) ?? []);
    if (move.kind !== 'wait' || state.lastTurns.get(role)?.state === 'running') continue;
    const time = new Date(move.until).toTimeString().slice(0, 5);
    return `${role} waits out a rate limit until ${time}. ${keymap.label('escalate')} gives it to another agent.`;
  }
  return null;
}

function whereIsWork({ plan }: RunState): string {
  if (plan.worktree) return `on ${plan.worktree.branch}`;
  return plan.commits === null
    ? 'in your folder, uncommitted'
    : 'in your folder, and `git log` shows its commits';
}

function caption({ landmarks, positionMs, lengthMs, state }: Playback): string {
  if (positionMs >= lengthMs && !state.outcome) {
    return tone.attention('The run had come this far when the replay began. `enbanc attach` shows it live.');
  }
  const event = landmarks.findLast(({ ms }) => ms <= positionMs)?.event;
  if (!event) return '';
  return `${tone.faint(new Date(event.at).toTimeString().slice(0, 8))} ${oneLine(describeEvent(event)[0] ?? '')}`;
}
