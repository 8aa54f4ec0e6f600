import { currentIteration, redChecks } from '../../src/engine/state/queries.ts';
import type { RunState } from '../../src/engine/state/state.ts';
import type { Candidate } from '../../src/engine/vocabulary.ts';
import type { Cockpit } from '../cockpit/cockpit.ts';
import { glyph, mark, tone } from '../style/tone.ts';
import { roleStatus } from './role-status.ts';

interface Stage {
  name: string;
  signs: string;
  isOver: boolean;
  isWorking?: boolean;
}

/** The stages of this iteration. The one whose turn it is stands in brackets. */
export function pipelineLine(cockpit: Cockpit): string {
  const { state } = cockpit;
  if (state.iteration === 0) {
    return tone.faint(
      state.checking ? ' Running the checks once before any work, in a copy…' : ' Getting ready…',
    );
  }
  const stages = state.plan.pipeline.map((name) => stage(cockpit, name));
  // A protocol may leave a stage out, so the turn is with the last one that has begun, or the next.
  const lastBegun =
    state.gate || currentIteration(state)?.escalated
      ? stages.length - 1
      : stages.findLastIndex(({ signs }) => signs !== '');
  const next = stages.slice(Math.max(0, lastBegun)).find(({ isOver }) => !isOver);
  // It may also come back to an earlier one.
  const current = state.outcome ? undefined : (stages.findLast(({ isWorking }) => isWorking) ?? next);
  const labels = stages.map((each) => {
    const signs = each.signs && ` ${each.signs}`;
    if (each === current) return tone.strong(`[${each.name}`) + signs + tone.strong(']');
    return each.signs ? each.name + signs : tone.faint(each.name);
  });
  return ` ${labels.join(tone.faint(' ── '))}`;
}

function stage({ state, seats, vitals }: Cockpit, name: string): Stage {
  if (name === 'checks') return { name, ...checksStage(state) };
  if (name === 'gate') {
    const gate = currentIteration(state)?.gate;
    return { name, signs: gate ? mark(gate.passed) : '', isOver: Boolean(gate) };
  }
  const statuses = seats
    .filter((seat) => seat.stage === name)
    .map(({ role }) => roleStatus(state, role, vitals));
  // Its seats have come and gone.
  if (statuses.length === 0 && hasWorkedIn(state, name)) return { name, signs: glyph.pass, isOver: true };
  const hasBegun = statuses.some(({ phase }) => phase !== 'ahead');
  return {
    name,
    signs: hasBegun ? statuses.map(({ sign, color }) => color(sign)).join('') : '',
    isOver: statuses.every(({ phase }) => phase === 'over'),
    isWorking: statuses.some(({ phase }) => phase === 'working'),
  };
}

function hasWorkedIn({ seats, lastTurns, iteration }: RunState, stage: string): boolean {
  return seats.some((seat) => seat.stage === stage && lastTurns.get(seat.role)?.iteration === iteration);
}

function checksStage(state: RunState): Omit<Stage, 'name'> {
  const candidate = currentIteration(state)?.candidate;
  if (state.checking) return { signs: tone.accent(glyph.working), isOver: false };
  if (!candidate) return { signs: '', isOver: false };
  return { signs: checksSign(candidate), isOver: true };
}

/** A red check that the operator made advisory blocks nothing, and still gets no tick. */
function checksSign(candidate: Candidate): string {
  if (candidate.checks.length === 0) return tone.faint('none');
  if (redChecks(candidate).length > 0) return mark(false);
  return candidate.checks.every(({ passed }) => passed) ? mark(true) : tone.attention(glyph.warning);
}
