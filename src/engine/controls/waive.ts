import { UsageError } from '../../base/errors.ts';
import { listed } from '../../base/quantities.ts';
import { suggestion } from '../../base/suggestion.ts';
import { hasRedProof } from '../findings/proofs.ts';
import { unawareOfWaivers } from '../findings/waivers.ts';
import { examineAgain, redoReviews } from '../gate/redo-reviews.ts';
import type { EventBody } from '../journal/events.ts';
import { isOpen } from '../scope/ask.ts';
import { currentIteration, escalationKey, waitingGate } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import { type CommandOf, type CommandResult, requiredText } from './command.ts';

/** A finding stops blocking for the rest of the run. No score is edited: its judges score again. */
export function waive(state: RunState, { id, reason, isFalse }: CommandOf<'waive'>): CommandResult {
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

  if (state.outcome) return { events: [waived], message: `Waived ${id}. Review again to have that count.` };

  // A red proof has kept the reviewers from the candidate, so without it the candidate is examined anew.
  const { candidate, gate } = currentIteration(state) ?? {};
  if (candidate && !gate && hasRedProof(candidate, id)) {
    const again = examineAgain(state, state.iteration, `${id} was waived`);
    return {
      events: [waived, ...again],
      message: `Waived ${id}. The work will be judged without its proof.`,
    };
  }

  const isDeliberating =
    waitingGate(state) !== null ||
    (state.iteration > 0 && isOpen(state, escalationKey(state, state.iteration)));
  const roles = isDeliberating ? unawareOfWaivers(state, id) : [];
  if (roles.length === 0) {
    return { events: [waived], message: `Waived ${id}. The judges will be told.` };
  }
  return {
    events: [waived, redoReviews(state, state.iteration, roles, `${id} was waived`)],
    message: `Waived ${id}. ${listed(roles)} will review again.`,
  };
}
