import type { Command } from '../engine/controls/command.ts';
import { rule } from '../engine/controls/index.ts';
import type { EventBody } from '../engine/events.ts';
import type { WorkspacePort } from '../engine/ports.ts';
import { currentIteration } from '../engine/queries.ts';
import type { RunLog } from '../engine/run-log.ts';
import type { RunState } from '../engine/state.ts';
import { outdate } from '../engine/steps/reconvene.ts';
import { resolveAgent } from './roster.ts';

/** Rules on a command and journals it. Returns what to tell the operator; throws `UsageError` on a refusal. */
export async function submit(log: RunLog, workspace: WorkspacePort, command: Command): Promise<string> {
  const { state } = log;
  const outdated = command.name === 'resume' ? await changesSinceOutcome(state, workspace) : [];
  const { events, message } = rule(
    { state, resolveAgent: (text) => resolveAgent(state.plan, text) },
    command,
  );
  log.record(...events, ...outdated);
  return message;
}

/** Whether a command may write to the checkout, or sets a run going that will. */
export function needsCheckout(state: RunState, command: Command): boolean {
  const takesBest = command.name === 'answer' && state.questions.some(({ kind }) => kind === 'exhausted');
  return command.name === 'rewind' || command.name === 'resume' || takesBest;
}

/** An outcome belongs to the files that were judged. If they have changed since, they are judged again. */
async function changesSinceOutcome(state: RunState, workspace: WorkspacePort): Promise<EventBody[]> {
  const candidate = currentIteration(state)?.candidate;
  if (!candidate || state.outcome === null || state.outcome === 'stopped') return [];
  const tree = await workspace.currentTree();
  if (tree === candidate.tree) return [];
  const paths = (await workspace.changes(candidate.tree, tree)).map(({ path }) => path);
  return outdate(state, candidate.iteration, paths);
}
