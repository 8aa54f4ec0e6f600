import { UsageError } from '../../base/errors.ts';
import type { EventBody } from '../journal/events.ts';
import { CHOICES } from '../questions.ts';
import { amendedRunKey, hasIterationsLeft } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import type { CommandContext, CommandOf, CommandResult } from './command.ts';
import { requiredText } from './command.ts';
import { reassign } from './roles.ts';

/** What an author gets in a review that was started without one. */
export const ITERATIONS_TO_FIX = 3;

/** Readies a run for a new host: new limits and seats, and a fresh try at whatever had failed. */
export function resume(context: CommandContext, command: CommandOf<'resume'>): CommandResult {
  const { state } = context;
  if (command.caps.maxIterations && state.caps.maxIterations === null) throw ownCaps(state);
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

/** Has a finished run go on with more to do, and as many iterations for that as it had at first. */
export function amend(context: CommandContext, { text, caps, agents }: CommandOf<'amend'>): CommandResult {
  const { state } = context;
  if (state.outcome === null || state.outcome === 'stopped') {
    const resuming = state.outcome ? 'Take it up with `enbanc resume`, and add' : 'Add';
    throw new UsageError(
      `${state.id} has not come to its end. ${resuming} to its task with \`enbanc note\`.`,
    );
  }
  let number = 1;
  while (state.steps.has(amendedRunKey(number))) number++;
  const planned = state.plan.caps.maxIterations;
  if (caps.maxIterations && planned === null) throw ownCaps(state);
  const more =
    planned && (caps.maxIterations ?? Math.max(planned, state.plan.change ? ITERATIONS_TO_FIX : 1));
  const maxIterations = more === null ? state.caps.maxIterations : state.iterations.length + more;
  const goingOn = { ...state, outcome: null, caps: { ...state.caps, maxIterations } };
  const given = { ...caps, maxIterations: undefined };
  return {
    events: [
      {
        type: 'run.amended',
        key: amendedRunKey(number),
        text: requiredText(text, 'The amendment'),
        maxIterations,
      },
      ...resume({ ...context, state: goingOn }, { name: 'resume', caps: given, agents }).events,
    ],
    message: `Added to the task of ${state.id}. The whole change will be judged again.`,
  };
}

function ownCaps({ plan }: RunState): UsageError {
  return new UsageError(
    `${plan.protocol} keeps its own caps, and asks you when it reaches one. Leave out --max-iterations.`,
  );
}
