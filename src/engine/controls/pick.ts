import { UsageError } from '../../base/errors.ts';
import { suggestion } from '../../base/suggestion.ts';
import type { EventBody } from '../journal/events.ts';
import { keysFrom, liveIterations } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import type { CommandResult } from './command.ts';

/** Has the run go on with another fork's candidate. All that was built on the earlier choice is set aside. */
export function pick(state: RunState, typed: string): CommandResult {
  const { pick: picked, id } = state;
  if (!picked)
    throw new UsageError(
      `${id} has no candidates to pick from, or has not compared them yet. See \`enbanc status\`.`,
    );
  const among = picked.among.flatMap((key) => state.submissions.get(key) ?? []);
  const chosen = among.find(({ label }) => label.toLowerCase() === typed.trim().toLowerCase());
  if (!chosen)
    throw new UsageError(
      `There is no candidate "${typed}". ${suggestion(
        typed,
        among.map(({ label }) => label),
      )}`,
    );
  const { key: submission, label } = chosen;
  if (submission === picked.chosen) throw new UsageError(`The run has gone on with ${label} already.`);
  if (state.landings.length > 0)
    throw new UsageError(`The result of ${id} has been committed. Go back with git.`);

  // Abandoned iterations are handed back, since their numbers cannot be used again.
  const abandoned = liveIterations(state).filter(({ number }) => number > picked.iteration).length;
  const cap = state.caps.maxIterations;
  const events: EventBody[] = [
    { type: 'operator.picked', submission, label },
    { type: 'steps.superseded', keys: keysFrom(state, picked.key).slice(1), why: `${label} was picked` },
  ];
  if (cap !== null && abandoned > 0)
    events.push({ type: 'operator.changed-caps', caps: { ...state.caps, maxIterations: cap + abandoned } });
  return { events, message: `The run goes on with ${label}. A snapshot keeps the files that this replaces.` };
}
