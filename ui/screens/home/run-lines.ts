import { formatDuration } from '../../../src/base/quantities.ts';
import { needsPerson, runningTurns } from '../../../src/engine/state/queries.ts';
import { phaseOf, rolesInDialog } from '../../../src/engine/state/status.ts';
import type { ListedRun } from '../../../src/host/inspect-run.ts';
import { cost, iterationText, pauseReason } from '../../../src/reports/facts.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import { glyph, mark, tone } from '../../style/tone.ts';
import { clip, exactly, joinFitting, spread } from '../../style/width.ts';

export type ReadableRun = Exclude<ListedRun, { damage: string }>;

const STATE_WIDTH = 14;

/** Where a run stands and its task, then what it waits for, then a gap. */
export function runLines(run: ListedRun, isChosen: boolean, width: number): string[] {
  const lead = (standing: string): string => `${pointer(isChosen)} ${exactly(standing, STATE_WIDTH)}`;
  const indent = ' '.repeat(STATE_WIDTH + 2);
  if ('damage' in run) {
    return [
      lead(tone.bad(`${glyph.warning} damaged`)) + run.records.id,
      indent + tone.faint(oneLine(run.damage)),
      '',
    ];
  }
  const { state } = run;
  const task = oneLine(state.plan.task);
  const age = `${formatDuration(Math.max(60_000, Date.now() - Date.parse(state.startedAt))).replace(/(?<=[a-z])\d.*/, '')} ago`;
  const facts = [
    { text: waitsFor(run), rank: 3 },
    { text: tone.faint(state.id), rank: 2 },
    { text: tone.faint(state.plan.protocol), rank: 1 },
    { text: tone.faint(state.iteration > 0 ? oneLine(iterationText(state)) : ''), rank: 1 },
    { text: tone.faint(state.plan.scripted ? 'demo' : cost(state)), rank: 0 },
  ];
  return [
    spread(lead(standingOf(run)) + (isChosen ? tone.strong(task) : task), tone.faint(age), width),
    clip(indent + joinFitting(facts, tone.faint(' · '), width - indent.length), width),
    '',
  ];
}

function standingOf({ state, vitals }: ReadableRun): string {
  if (state.outcome === 'stopped') return `${tone.faint(glyph.frozen)} stopped`;
  if (state.outcome) return `${mark(state.outcome !== 'rejected')} ${state.outcome}`;
  const phase = phaseOf(state, vitals);
  if (phase === 'waiting' || needsPerson(state))
    return tone.attention(tone.strong(`${glyph.working} needs you`));
  if (phase === 'running') return tone.accent(`${glyph.working} running`);
  return tone.attention(`${phase === 'paused' ? glyph.paused : glyph.warning} ${phase}`);
}

function waitsFor({ state, vitals }: ReadableRun): string {
  if (state.outcome) return '';
  const [dialog] = rolesInDialog(vitals);
  const need =
    state.questions[0]?.text ?? (dialog && `${dialog.role} ${dialog.reason}`) ?? pauseReason(state);
  if (need) return tone.attention(oneLine(need));
  const roles = vitals ? runningTurns(state).map(({ role }) => role) : [];
  return roles.length > 0 ? `${roles.join(', ')} at work` : '';
}

export function pointer(isChosen: boolean): string {
  return isChosen ? tone.accent(glyph.pointer) : ' ';
}
