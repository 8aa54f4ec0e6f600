import { UsageError } from '../../base/errors.ts';
import type { EventBody } from '../journal/events.ts';
import { CHOICES } from '../questions.ts';
import { hasIterationsLeft } from '../state/queries.ts';
import type { CommandContext, CommandOf, CommandResult } from './command.ts';
import { reassign } from './roles.ts';

/** Readies a run for a new host: new limits and seats, and a fresh try at whatever had failed. */
export function resume(context: CommandContext, command: CommandOf<'resume'>): CommandResult {
  const { state } = context;
  if (command.caps.maxIterations && state.caps.maxIterations === null) {
    throw new UsageError(
      `${state.plan.protocol} keeps its own caps, and asks you when it reaches one. Leave out --max-iterations.`,
    );
  }
  const caps = {
    maxIterations: command.caps.maxIterations ?? state.caps.maxIterations,
    budgetUsd: command.caps.budgetUsd ?? state.caps.budgetUsd,
    totalMs: command.caps.totalMs ?? state.caps.totalMs,
  };
  const events: EventBody[] = [];

  const canTryFurther = caps.maxIterations !== null && hasIterationsLeft({ ...state, caps });
  if (state.outcome === 'stopped' || (state.outcome === 'rejected' && canTryFurther)) {
    events.push({ type: 'run.reopened' });
  }
  if (command.sources) events.push({ type: 'protocol.reloaded', sources: command.sources });
  for (const { id, kind } of state.questions) {
    const isWorthAnotherTry = kind === 'failure' || kind === 'fault' || kind === 'dialog';
    if (isWorthAnotherTry) {
      events.push({ type: 'question.answered', id, choice: CHOICES.retry.id, text: null });
    }
  }
  if (Object.values(command.caps).some((value) => value !== undefined)) {
    events.push({ type: 'operator.changed-caps', caps });
  }
  for (const [role, agent] of Object.entries(command.agents)) {
    events.push(...reassign(context, role, agent).events);
  }
  return { events, message: `Resuming ${state.id}.` };
}
