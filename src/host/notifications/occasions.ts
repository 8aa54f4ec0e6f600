import { formatDuration } from '../../base/quantities.ts';
import type { Event } from '../../engine/journal/events.ts';
import { isOwnEscalation } from '../../engine/questions.ts';
import { playerKey, waitingGate } from '../../engine/state/queries.ts';
import type { RunState } from '../../engine/state/state.ts';
import { rolesInDialog } from '../../engine/state/status.ts';
import { nextMove } from '../../engine/turn/retry.ts';
import type { LiveRun } from '../screen.ts';

interface Occasion {
  /** The same for all that the operator would see as one thing, such as a gate and its tampering question. */
  id: string;
  text: string;
}

/** Calls `tell` once for each time that the run needs a person or ends, from now until the returned function is called. */
export function onOccasions(run: LiveRun, tell: (text: string) => void): () => void {
  const told = new Set<string>();
  let open = dialogs(run);
  return run.subscribe((events) => {
    for (const { id, text } of events.flatMap((event) => occasionOf(run.state, event) ?? [])) {
      if (!told.has(id)) tell(text);
      told.add(id);
    }
    const earlier = open;
    open = dialogs(run);
    for (const text of open.filter((each) => !earlier.includes(each))) tell(text);
  });
}

/** What the operator has just done themselves is no news to them. */
function occasionOf(state: RunState, event: Event): Occasion | null {
  const gate = waitingGate(state);
  switch (event.type) {
    case 'question.asked': {
      if (isOwnEscalation(event)) return null;
      const isAtGate = gate !== null && event.key.startsWith(gate.key);
      return { id: isAtGate ? gate.key : event.id, text: `needs you: ${event.text}` };
    }
    case 'gate.reached': {
      if (!gate?.hold || state.controls.restoring !== null) return null;
      const { passed, explanation } = event.decision;
      return {
        id: gate.key,
        text: `waits at a gate that would ${passed ? 'pass' : 'block'}: ${explanation}`,
      };
    }
    case 'turn.failed':
      return rateLimit(state, event.turn);
    case 'run.finished':
      return event.outcome === 'stopped'
        ? null
        : { id: `end ${event.seq}`, text: `has finished: ${event.outcome}` };
    default:
      return null;
  }
}

function rateLimit(state: RunState, number: number): Occasion | null {
  const turn = state.turns[number - 1];
  const move = nextMove(state.setbacks.get(turn?.key ?? '') ?? []);
  const hasFallback = state.seats.some(({ role, fallback }) => role === turn?.role && fallback.length > 0);
  if (!turn || move.kind !== 'wait' || hasFallback) return null;
  const wait = formatDuration(move.until - state.updatedAt);
  // All the tasks of a queue wait out the same limit.
  const isKnown = state.plan.tasks && (state.rateLimits.get(playerKey(turn)) ?? 0) > state.updatedAt;
  if (isKnown) return null;
  return { id: `limit ${turn.key}`, text: `waits ${wait}: ${turn.role} has hit a rate limit` };
}

function dialogs(run: LiveRun): string[] {
  return rolesInDialog(run.vitals()).map(({ role, reason }) => `needs you: ${role} ${reason}`);
}
