import { UsageError } from '../../base/errors.ts';
import { parseCount, parseDuration, parseUsd } from '../../base/quantities.ts';
import { suggestion } from '../../base/suggestion.ts';
import { fill } from '../../base/template.ts';
import { disputedIn } from '../gate/disputes.ts';
import { type Guard, guardAt, isGuard } from '../gate/guards.ts';
import type { EventBody } from '../journal/events.ts';
import type { Caps } from '../plan.ts';
import sentBack from '../prompts/sent-back.md';
import { CHOICES, type OpenQuestion } from '../questions.ts';
import { authorOf, bestIteration, hasIterationsLeft, keysBuiltOn, liveIterations } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import type { CommandContext, CommandOf, CommandResult } from './command.ts';
import { gateToActOn, override, rewind } from './gate.ts';
import { pick } from './pick.ts';
import { reassign } from './roles.ts';
import { waive } from './waive.ts';

const EXAMPLES = {
  text: '"your words"',
  agent: 'AGENT[:MODEL]',
  amount: '25',
  duration: '2h',
};

/** Answers a question. What the choice entails is written as the events of the ordinary controls. */
export function answer(context: CommandContext, command: CommandOf<'answer'>): CommandResult {
  const question = questionToAnswer(context.state, command.question);
  const choice = question.choices.find(({ id }) => id.toLowerCase() === command.choice.trim().toLowerCase());
  if (!choice) {
    const known = question.choices.map(({ id }) => id);
    throw new UsageError(
      `"${command.choice}" is no answer to ${question.id}. ${suggestion(command.choice, known)}`,
    );
  }
  const text = command.text?.trim() || null;
  if (choice.needs && text === null) {
    throw new UsageError(`"${choice.id}" needs more. Add --text ${EXAMPLES[choice.needs]}.`);
  }
  return {
    events: [
      { type: 'question.answered', id: question.id, choice: choice.id, text },
      ...consequences(context, question, choice.id, text ?? ''),
    ],
    message: `Answered ${question.id}: ${choice.id}.`,
  };
}

function questionToAnswer({ questions }: RunState, id: string | undefined): OpenQuestion {
  const matching = questions.filter((question) => id === undefined || question.id === id.toLowerCase());
  const [question] = matching;
  if (question && matching.length === 1) return question;
  if (questions.length === 0) throw new UsageError('No question is waiting. See `enbanc status`.');
  const ids = questions.map((open) => open.id).join(', ');
  throw new UsageError(`Say which question you answer, with --question and one of: ${ids}.`);
}

function consequences(
  context: CommandContext,
  question: OpenQuestion,
  choice: string,
  text: string,
): EventBody[] {
  const { state } = context;
  const role = question.role ?? authorOf(state).role;
  const note = (words: string): EventBody & { type: 'operator.noted' } => ({
    type: 'operator.noted',
    role,
    text: words,
    interrupts: false,
  });
  const addition = choice === 'send-back' && text !== '' ? [{ ...note(text), amends: true }] : [];

  if (question.task !== null && choice === CHOICES.giveUp.id) return [];
  // Whoever asked acts on these.
  if ((question.byProtocol || question.kind === 'command') && choice !== CHOICES.stop.id) return addition;
  if (question.kind === 'pick' && choice !== CHOICES.stop.id)
    return choice === 'continue' ? [] : pick(state, choice).events;
  const guard = isGuard(question) ? guardAt(state) : null;
  if (guard && choice === 'allow') return allow(state, guard);
  if (guard) {
    // Notes that held the gate speak for themselves.
    const reasons =
      question.kind === 'note' ? [] : [{ ...note(fill(sentBack, guard).trim()), forAnyAuthor: true }];
    return [...reasons, ...addition, ...uphold(state, guard)];
  }

  switch (choice) {
    case 'stop':
      return [{ type: 'operator.stopped' }];
    case CHOICES.leavePath.id:
      return [{ type: 'operator.allowed-divergence' }];
    case 'reassign':
      return reassign(context, role, text).events;
    case 'reply':
      return [
        note(`Earlier you stopped with: ${state.lastTurns.get(role)?.failure?.message}\nThe answer: ${text}`),
      ];
    case 'accept':
    case 'accept-with-risks':
      return accept(state, choice === 'accept' ? text : `Risks noted: ${text}`);
    case 'send-back':
      return [...addition, ...(state.gate ? sendBack(state, text) : redoWork(state, role, question))];
    case 'waive':
      return waive(state, {
        name: 'waive',
        id: disputedIn(question),
        reason: text || 'The author is right.',
        isFalse: true,
      }).events;
    case 'uphold':
      return [
        {
          ...note(`The finding ${disputedIn(question)} stands. Mend it. ${text}`.trim()),
          forAnyAuthor: true,
        },
        ...roomForAnother(state),
      ];
    case 'more-iterations':
      return grantIterations(state, text);
    case 'take-best':
      return takeBest(state);
    case 'raise-budget':
      return [changeCaps(state, { budgetUsd: parsed(parseUsd(text), text, 'an amount, such as 25') })];
    case 'raise-time-limit':
      return [changeCaps(state, { totalMs: parsed(parseDuration(text), text, 'a duration, such as 2h') })];
    default:
      return [];
  }
}

function accept(state: RunState, reason: string): EventBody[] {
  const { iteration, decision } = gateToActOn(state);
  // Agreeing with the gate is no override.
  if (decision.passed) return [{ type: 'operator.released-gate', iteration }];
  return override(state, { passed: true, reason: reason || 'Accepted on escalation.' }).events;
}

function allow(state: RunState, { ids, lines }: Guard): EventBody[] {
  const { iteration } = gateToActOn(state);
  return [
    { type: 'operator.allowed', ids, what: lines },
    { type: 'operator.released-gate', iteration },
  ];
}

function uphold(state: RunState, { reason, explanation }: Guard): EventBody[] {
  const { iteration } = gateToActOn(state);
  return [...roomForAnother(state), { type: 'operator.sent-back', iteration, reason, explanation }];
}

function sendBack(state: RunState, reason: string): EventBody[] {
  return [...roomForAnother(state), ...override(state, { passed: false, reason }).events];
}

/** Work that is sent back needs an iteration to arrive in, so the last one is followed by another. */
function roomForAnother(state: RunState): EventBody[] {
  return hasIterationsLeft(state) ? [] : [changeCaps(state, { maxIterations: state.iterations.length + 1 })];
}

/** Nothing has been judged, so the author's turn is taken again within the same iteration. */
function redoWork(state: RunState, role: string, question: OpenQuestion): EventBody[] {
  const keys = [...keysBuiltOn(state, state.lastTurns.get(role)?.key ?? ''), question.key];
  return [{ type: 'steps.superseded', keys, why: `the work went back to ${role}` }];
}

function grantIterations(state: RunState, text: string): EventBody[] {
  const more = text === '' ? 1 : parsed(parseCount(text), text, 'a number of iterations, such as 2');
  const cap = state.caps.maxIterations;
  const maxIterations = cap === null ? null : Math.max(cap, state.iterations.length) + more;
  const granted = changeCaps(state, { maxIterations });
  const { gate } = state;
  if (!gate) return [granted];
  // Asking for more work is never a way to accept this work.
  if (gate.decision.passed) {
    return [granted, ...override(state, { passed: false, reason: 'More iterations were asked for.' }).events];
  }
  return [granted, { type: 'operator.released-gate', iteration: gate.iteration }];
}

function takeBest(state: RunState): EventBody[] {
  const iteration = bestIteration(liveIterations(state))?.number ?? 0;
  const reason = 'Taken as the best candidate when the iterations ran out.';
  const back = rewind(state, iteration).events.filter(({ type }) => type !== 'operator.changed-caps');
  return [...back, { type: 'operator.overrode', iteration, passed: true, reason }];
}

function changeCaps(state: RunState, changes: Partial<Caps>): EventBody {
  return { type: 'operator.changed-caps', caps: { ...state.caps, ...changes } };
}

function parsed(value: number | null, text: string, expected: string): number {
  if (value === null) throw new UsageError(`"${text}" cannot be read. Give ${expected}.`);
  return value;
}
