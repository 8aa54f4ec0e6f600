import { UsageError } from '../../base/errors.ts';
import { guardAt } from '../gate/guards.ts';
import { HOLD_NEXT_GATE, redoReviews } from '../gate/redo-reviews.ts';
import type { EventBody } from '../journal/events.ts';
import { escalationQuestion } from '../questions.ts';
import { recoveryCommand } from '../recovery.ts';
import { isOpen, questionAsked } from '../scope/ask.ts';
import { EXTERNAL_AGENT } from '../service.ts';
import {
  canRewind,
  judgedIterations,
  keysFrom,
  liveIterations,
  seatOf,
  waitingGate,
  wasSparedReview,
} from '../state/queries.ts';
import type { OpenGate, RunState } from '../state/state.ts';
import type { Seat } from '../vocabulary.ts';
import {
  agentLabel,
  type CommandContext,
  type CommandOf,
  type CommandResult,
  namedSeat,
  requiredText,
} from './command.ts';

export function override(
  state: RunState,
  { passed, reason, iteration }: Omit<CommandOf<'override'>, 'name'>,
  amends?: boolean,
): CommandResult {
  const gate = gateToActOn(state);
  if (iteration !== undefined && iteration !== gate.iteration) {
    throw new UsageError(
      `The gate that waits is that of iteration ${gate.iteration}, not ${iteration}. See \`enbanc status\`.`,
    );
  }
  // Passing the work with such a question on the table answers it.
  const guard =
    passed && state.questions.some(({ kind }) => kind === 'tampering' || kind === 'undelivered')
      ? guardAt(state)
      : null;
  const allowed: EventBody[] = guard ? [{ type: 'operator.allowed', ids: guard.ids, what: guard.lines }] : [];
  return {
    events: [
      ...allowed,
      {
        type: 'operator.overrode',
        iteration: gate.iteration,
        passed,
        reason: requiredText(reason, 'The reason'),
        amends,
      },
    ],
    message: `Iteration ${gate.iteration} ${passed ? 'passes' : 'fails'} by your override.`,
  };
}

export function decide(state: RunState): CommandResult {
  const gate = waitingGate(state);
  if (!gate) {
    return {
      events: [{ type: 'operator.held-next-gate', escalate: true }],
      message: 'The next gate will be yours to decide.',
    };
  }
  const question = escalationQuestion(gate);
  return {
    events: isOpen(state, question.key) ? [] : [questionAsked(state, question)],
    message: `Iteration ${gate.iteration} is yours to decide.`,
  };
}

export function secondOpinion(
  { state, resolveAgent }: CommandContext,
  command: CommandOf<'second-opinion'>,
): CommandResult {
  const gate = gateToActOn(state);
  const convened: EventBody = { type: 'operator.convened', iteration: gate.iteration };
  if (wasSparedReview(state) && !command.role && !command.agent) {
    return {
      events: [convened, redoReviews(state, gate.iteration, [], 'the judges were asked for'), HOLD_NEXT_GATE],
      message: `The judges will review iteration ${gate.iteration}, although a check is red.`,
    };
  }
  const reviewers = state.plan.seats
    .filter(({ part }) => part === 'reviewer')
    .map(({ role }) => seatOf(state, role));
  const like = command.role ? namedSeat(state, command.role) : (reviewers.find(isFreshJudge) ?? reviewers[0]);
  if (!like || (command.role && !isFreshJudge(like))) {
    throw new UsageError(`${command.role} is no judge that starts afresh. Name one that does, or none.`);
  }
  const { pooled: _pooled, inCheckout: _inCheckout, like: _like, ...judge } = like;
  const seat: Seat = {
    ...judge,
    ...(command.agent ? resolveAgent(command.agent) : {}),
    role: unusedRole(state, like.kind),
    access: like.access === 'write' ? 'probe' : like.access,
    remembers: false,
  };
  if (seat.agent === EXTERNAL_AGENT) {
    throw new UsageError('A client cannot give a second opinion. Name an agent with --agent.');
  }
  return {
    events: [
      { type: 'operator.seated', iteration: gate.iteration, seat },
      redoReviews(state, gate.iteration, [], 'a second opinion was asked for'),
      HOLD_NEXT_GATE,
    ],
    message: `${seat.role} (${agentLabel(seat)}) joins the judges of iteration ${gate.iteration}.`,
  };
}

export function rewind(state: RunState, iteration: number): CommandResult {
  const judged = judgedIterations(state);
  const gate = judged.find(({ number }) => number === iteration)?.gate;
  const abandonedCandidate =
    state.iterations[iteration - 1]?.abandoned && state.iterations[iteration - 1]?.candidate;
  if (abandonedCandidate) {
    const recovery = recoveryCommand(abandonedCandidate);
    throw new UsageError(
      `Iteration ${iteration} was abandoned by a rewind. Get its files back with: ${recovery}`,
    );
  }
  if (!gate) {
    const choices = judged.map(({ number }) => number).join(', ');
    const next = choices ? `Choose one of: ${choices}.` : 'See `enbanc status`.';
    throw new UsageError(`Iteration ${iteration} has no gate to go back to. ${next}`);
  }
  if (!canRewind(state, iteration)) {
    throw new UsageError(
      `${state.plan.protocol} makes commits, and an earlier version of Enbanc stored that gate without its branch, so it cannot be rewound. Go back with git.`,
    );
  }

  // Abandoned iterations are handed back, since their numbers cannot be used again.
  const abandoned = liveIterations(state).filter(({ number }) => number > iteration).length;
  const cap = state.caps.maxIterations;
  const caps = { ...state.caps, maxIterations: cap === null ? null : cap + abandoned };
  return {
    events: [
      { type: 'operator.rewound', iteration },
      { type: 'steps.superseded', keys: keysFrom(state, gate.key), why: `rewound to iteration ${iteration}` },
      ...(caps.maxIterations !== cap ? [{ type: 'operator.changed-caps', caps } as const] : []),
      { type: 'gate.reached', key: gate.key, iteration, decision: gate.decision, hold: 'gate' },
    ],
    message: `Back at the gate of iteration ${iteration}.`,
  };
}

export function gateToActOn(state: RunState): OpenGate {
  // An override that has not taken effect yet can still be corrected.
  const gate = state.gate?.override ? state.gate : waitingGate(state);
  if (gate) return gate;
  const escalation = state.questions.find(({ kind, byProtocol }) => byProtocol && kind === 'escalation');
  if (escalation) {
    const choices = escalation.choices.map(({ id }) => id).join(', ');
    throw new UsageError(
      `This gate is decided by ${escalation.id}. Use \`enbanc answer\` with one of: ${choices}.`,
    );
  }
  throw new UsageError('No gate is waiting. Have the run wait at the next one with `enbanc break gate`.');
}

function isFreshJudge({ part, remembers }: Seat): boolean {
  return part === 'reviewer' && !remembers;
}

function unusedRole(state: RunState, kind: string): string {
  for (let number = 2; ; number++) {
    const role = `${kind}-${number}`;
    if (!state.seats.some((seat) => seat.role === role)) return role;
  }
}
