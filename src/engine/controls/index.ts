import { UsageError } from '../../base/errors.ts';
import type { EventBody } from '../journal/events.ts';
import { isOwnEscalation } from '../questions.ts';
import { authorOf, waitingGate } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import { answer } from './answers.ts';
import {
  type Command,
  type CommandContext,
  type CommandOf,
  type CommandResult,
  namedSeat,
  requiredText,
} from './command.ts';
import { comment } from './comment.ts';
import { decide, override, rewind, secondOpinion } from './gate.ts';
import { pick } from './pick.ts';
import { amend, resume } from './resume.ts';
import { reassign, retry } from './roles.ts';
import { noteForTask, refuseInQueue } from './tasks.ts';
import { waive } from './waive.ts';

const BREAK_MESSAGES = {
  gate: 'The run will wait at every gate.',
  dissent: 'The run will wait at a gate when the judges disagree.',
  never: 'Gates will take effect without waiting.',
};

/**
 * Turns a command into events, or refuses it with a `UsageError`. Steps act only on the state that
 * those events fold to, so a command works the same whether or not the run has a host.
 */
export function rule(
  context: CommandContext,
  command: Exclude<Command, CommandOf<'commit' | 'pull-request'>>,
): CommandResult {
  const { state } = context;
  if (command.name === 'resume') return resume(context, command);
  if (state.plan.tasks) refuseInQueue(state, command);
  if (command.name === 'pick') return pick(state, command.candidate);
  if (command.name === 'rewind') return rewind(state, command.iteration);
  if (command.name === 'amend') return amend(context, command);
  // The next review of the change goes by it.
  if (command.name === 'waive' && state.plan.change) return waive(state, command);
  if (state.outcome) {
    throw new UsageError(`Run ${state.id} has finished (${state.outcome}). ${afterFinish(state)}`);
  }

  const wouldAccept = state.gate?.decision.passed && state.questions.some(isOwnEscalation);
  if (wouldAccept && (command.name === 'continue' || command.name === 'step')) {
    throw new UsageError(
      'That would accept the work, and you asked to decide. Answer the question in the inbox.',
    );
  }

  switch (command.name) {
    case 'pause':
      return only({ type: 'operator.paused' }, 'Paused: running turns finish, and nothing new starts.');
    case 'continue':
      return only({ type: 'operator.continued' }, 'Continuing.');
    case 'freeze':
      return only({ type: 'operator.froze' }, 'Frozen: the agents and their clocks are stopped.');
    case 'thaw':
      return only({ type: 'operator.thawed' }, 'Thawed.');
    case 'step':
      return only({ type: 'operator.stepped' }, stepMessage(state));
    case 'stop':
      return only({ type: 'operator.stopped' }, 'Stopping. The files stay as they are.');
    case 'break':
      return only({ type: 'operator.set-break', mode: command.mode }, BREAK_MESSAGES[command.mode]);
    case 'hold-next-gate':
      return only(
        { type: 'operator.held-next-gate', escalate: false },
        'The run will wait at the next gate.',
      );
    case 'note':
      return command.task === undefined
        ? note(state, command.role, command.text, false)
        : noteForTask(state, command);
    case 'message':
      return note(state, command.role, command.text, true);
    case 'remark': {
      const value = { from: command.from, text: command.text };
      return only({ type: 'memo.kept', name: 'remark', value }, 'Noted.');
    }
    case 'override':
      return override(state, command, true);
    case 'decide':
      return decide(state);
    case 'second-opinion':
      return secondOpinion(context, command);
    case 'reassign':
      return reassign(context, command.role, command.agent);
    case 'retry':
      return retry(state, command.role);
    case 'comment':
      return comment(state, command);
    case 'waive':
      return waive(state, command);
    case 'answer':
      return answer(context, command);
    case 'act':
      return act(context, command.action);
  }
}

function only(event: EventBody, message: string): CommandResult {
  return { events: [event], message };
}

function act(context: CommandContext, name: string): CommandResult {
  const { actions, protocol } = context.state.plan;
  const action = actions.find(({ id }) => id === name);
  if (!action)
    throw new UsageError(`This run follows ${protocol}, which has no "${name}". See \`enbanc status\`.`);
  const { events, message } = context.act(name);
  return { events: [{ type: 'operator.acted', action: name, label: action.label }, ...events], message };
}

function afterFinish({ outcome, plan }: RunState): string {
  if (outcome === 'stopped') return 'Take it up again with `enbanc resume`.';
  if (plan.tasks) return 'Merge its branch, and start a new queue for what is left.';
  return 'Go back to a gate with `enbanc rewind N`, add to its task with `enbanc amend`, or start a new run.';
}

function stepMessage(state: RunState): string {
  const waiting = waitingGate(state) ? ['the gate'] : [...state.controls.held.values()];
  if (waiting.length > 0) return `Released ${waiting.join(' and ')}; the run pauses again after it.`;
  return state.controls.paused
    ? 'The next step will be released.'
    : 'The run will pause before its next step.';
}

function note(state: RunState, name: string | undefined, text: string, interrupts: boolean): CommandResult {
  const { role } = name === undefined ? authorOf(state) : namedSeat(state, name);
  const event: EventBody = {
    type: 'operator.noted',
    role,
    text: requiredText(text, 'The note'),
    interrupts,
    amends: name === undefined || undefined,
  };
  if (name === undefined && state.plan.tasks)
    return only(event, 'Added to every task that has not passed yet.');
  if (name === undefined)
    return only(event, `Added to the task, for the next brief of ${role} and for the judges.`);
  const reachesItNow = interrupts && state.lastTurns.get(role)?.state === 'running';
  return only(event, reachesItNow ? `Sent to ${role}.` : `Noted for the next brief of ${role}.`);
}
