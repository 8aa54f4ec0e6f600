import type { EventOf } from '../../journal/events.ts';
import { type RecordedReview, turnFactsSchema } from '../../vocabulary.ts';
import { iterationRecord, playerKey, seatOf, subjectAt } from '../queries.ts';
import type { RunState, Turn } from '../state.ts';
import { taskAt } from '../tasks.ts';
import { type Handlers, reseat } from './handlers.ts';

export const turnHandlers = {
  'turn.started'(state, event) {
    const { turn: number, key, iteration, role, job, agent, model, conversation, notes } = event;
    const turn: Turn = {
      number,
      seq: event.seq,
      key,
      iteration,
      role,
      job,
      agent,
      model,
      conversation,
      notes,
      submission: event.submission ?? null,
      subject: event.shown ? subjectAt(state, iteration, event.submission) : null,
      shown: event.shown ?? null,
      inCopy: event.inCopy ?? false,
      worktree: event.worktree ?? null,
      startedAt: state.updatedAt,
      state: 'running',
      ended: null,
      result: null,
      review: null,
      failure: null,
      interruption: null,
    };
    if (!turn.inCopy) state.restingTree = null;
    state.turns.push(turn);
    taskAt(state, key)?.turns.push(turn);
    state.lastTurns.set(role, turn);
  },

  'turn.finished'(state, event) {
    const turn = endTurn(state, event);
    remember(state, turn);
    turn.state = 'done';
    turn.result = event.result;
    turn.review = event.review;
    state.steps.set(turn.key, { result: event.result, turn });
    state.setbacks.delete(turn.key);
    state.notes = state.notes.filter((note) => !turn.notes.includes(note.id));
    if (!event.review) return;
    turn.subject ??= subjectAt(state, turn.iteration, turn.submission);
    const whole = event.review.part ? joinedParts(state, turn) : event.review;
    if (!turn.submission) iterationRecord(state, turn.iteration).reviews.set(turn.role, whole);
    for (const finding of event.review.findings) {
      state.findings.set(finding.id, finding);
      state.foundIn.set(finding.id, turn.subject);
    }
  },

  'turn.compacted'() {},

  'role.waiting'(state, { role, until }) {
    state.rateLimits.set(playerKey(seatOf(state, role)), Date.parse(until));
  },

  'role.fell-back'(state, { role, agent, model }) {
    reseat(state, role, { agent, model, fallback: seatOf(state, role).fallback.slice(1) });
  },

  'turn.failed'(state, event) {
    const turn = endTurn(state, event);
    turn.state = 'failed';
    turn.failure = event.failure;
    const { kind } = event.failure;
    if (kind === 'lost-conversation' || kind === 'context-overflow') state.conversations.delete(turn.role);
    // A conversation begins with a finished turn. A later failure still moves it on.
    if (state.conversations.get(turn.role)?.id === turn.conversation && event.conversationHandle) {
      remember(state, turn);
    }
    if (kind === 'interrupted') return;
    state.setbacks.set(turn.key, [...(state.setbacks.get(turn.key) ?? []), turn]);
  },
} satisfies Partial<Handlers>;

/** A reviewer's view of a change that it has reviewed in parts: the lowest scores, and all findings. */
function joinedParts({ turns, steps }: RunState, { role, subject }: Turn): RecordedReview {
  const standing = turns.filter(
    (turn) => turn.role === role && turn.subject === subject && steps.get(turn.key)?.turn === turn,
  );
  const parts = [
    ...new Map(standing.flatMap(({ review }) => (review ? [[review.part?.number, review]] : []))).values(),
  ];
  const objecting = parts.filter(({ vote }) => vote === 'fail');
  const scores = parts
    .flatMap((part) => Object.entries(part.scores))
    .sort(([, one], [, other]) => other - one);
  const overall = parts.flatMap(({ score }) => score ?? []);
  return {
    vote: objecting.length > 0 ? 'fail' : (parts[0]?.vote ?? null),
    score: overall.length > 0 ? Math.min(...overall) : null,
    scores: Object.fromEntries(scores),
    summary: parts.map(({ summary }) => summary).join(' '),
    findings: parts.flatMap(({ findings }) => findings),
    rulings: parts.flatMap(({ rulings = [] }) => rulings),
    excused: objecting.length > 0 && objecting.every(({ excused }) => excused),
  };
}

function remember(state: RunState, { role, agent, conversation: id, ended }: Turn): void {
  if (seatOf(state, role).remembers) {
    state.conversations.set(role, { id, agent, handle: ended?.conversationHandle ?? null });
  }
}

function endTurn(state: RunState, event: EventOf<'turn.finished' | 'turn.failed'>): Turn {
  const turn = state.turns[event.turn - 1];
  if (!turn) throw new Error(`Turn ${event.turn} ended without having begun.`);
  turn.ended = { ...turnFactsSchema.parse(event), at: state.updatedAt, seq: event.seq };
  return turn;
}
