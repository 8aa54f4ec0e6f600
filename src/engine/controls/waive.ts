import type { EventBody } from '../events.ts';
import { unawareOfWaivers } from '../findings/waivers.ts';
import { listed } from '../quantities.ts';
import { escalationKey, waitingGate } from '../queries.ts';
import type { RunState } from '../state.ts';
import { isOpen } from '../steps/ask.ts';
import { reconvene } from '../steps/reconvene.ts';
import { suggestion } from '../suggestion.ts';
import { UsageError } from '../usage-error.ts';
import { type CommandOf, type Ruling, requiredText } from './command.ts';

/** A finding stops blocking for the rest of the run. No score is edited: its judges score again. */
export function waive(state: RunState, { id, reason, isFalse }: CommandOf<'waive'>): Ruling {
  if (!state.findings.has(id)) {
    const next =
      state.findings.size > 0 ? suggestion(id, [...state.findings.keys()]) : 'No judge has raised any yet.';
    throw new UsageError(`No finding has the id "${id}". ${next}`);
  }
  if (state.waivers.has(id)) throw new UsageError(`${id} has been waived already.`);
  const waived: EventBody = {
    type: 'operator.waived',
    id,
    reason: requiredText(reason, 'The reason'),
    isFalse,
  };

  const isDeliberating = waitingGate(state) !== null || isOpen(state, escalationKey(state.iteration));
  const roles = isDeliberating ? unawareOfWaivers(state, id) : [];
  if (roles.length === 0) {
    return { events: [waived], message: `Waived ${id}. The judges will be told.` };
  }
  return {
    events: [waived, reconvene(state, state.iteration, roles, `${id} was waived`)],
    message: `Waived ${id}. ${listed(roles)} will review again.`,
  };
}
