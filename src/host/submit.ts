import { type ProtocolLookup, reloadSources } from '../api/catalog.ts';
import { UsageError } from '../base/errors.ts';
import { listed } from '../base/quantities.ts';
import { normalizeName } from '../base/spelling.ts';
import type { Command, CommandContext } from '../engine/controls/command.ts';
import { rule } from '../engine/controls/index.ts';
import { HOLD_NEXT_GATE, outdate } from '../engine/gate/redo-reviews.ts';
import type { EventBody } from '../engine/journal/events.ts';
import type { RunLog } from '../engine/journal/run-log.ts';
import type { WorkspacePort } from '../engine/ports.ts';
import { CHOICES } from '../engine/questions.ts';
import { recoveryCommand } from '../engine/recovery.ts';
import { currentIteration, isOnlyReview, iterationRecord, judgedTree } from '../engine/state/queries.ts';
import type { RunState } from '../engine/state/state.ts';
import { land } from './land.ts';
import { requireCheckedOut } from './launch/change.ts';
import { hooksOf } from './open-log.ts';
import { resolveAgent } from './roster.ts';
import type { RunWorkspace } from './workspace/run-workspace.ts';

/** Rules on a command and journals it. Returns what to tell the operator; throws `UsageError` on a refusal. */
export async function submit(
  log: RunLog,
  workspace: RunWorkspace,
  lookUp: ProtocolLookup,
  given: Command,
): Promise<string> {
  const { state } = log;
  const unstable = hooksOf(lookUp, state);
  const command: Command = asksToReload(state, given)
    ? { name: 'resume', caps: {}, agents: {}, sources: reloadSources(state) }
    : given;
  if (command.name === 'commit' || command.name === 'pull-request')
    return land(log, workspace.landing, command);
  const callsAuthor = command.name === 'amend' || (command.name === 'resume' && command.caps.maxIterations);
  if (callsAuthor && state.outcome && (command.name === 'amend' || state.plan.change))
    await requireSameBranch(state, workspace);
  if (callsAuthor && state.plan.change && isOnlyReview(state)) {
    await requireCheckedOut(state.plan.repository.root, state.plan.change);
  }
  if (command.name === 'rewind' && !command.force && state.plan.commits === null && !isOnlyReview(state))
    await requireSameHead(state, workspace, 'If you mean that, use `enbanc rewind N --force`.');
  if (command.name === 'pick') await requireSameHead(state, workspace, 'Go back to that commit first.');
  const outdated = command.name === 'resume' ? await changesSinceOutcome(state, workspace) : [];
  const isFinal = state.outcome !== null && state.outcome !== 'stopped' && outdated.length === 0;
  const goesOn =
    command.name === 'rewind' || command.name === 'amend' || (command.name === 'resume' && !isFinal);
  const obstacle = goesOn && unstable?.whyNotResume?.(state);
  if (obstacle) throw new UsageError(obstacle);
  const context: CommandContext = {
    state,
    resolveAgent: (text) => resolveAgent(state.plan, text),
    act: (action) => unstable?.act?.(state, action) ?? { events: [], message: '' },
  };
  await requireOwnCommits(state, workspace, rule(context, command).events);
  // The run may have moved on while git was asked.
  const { events, message } = rule(context, command);
  log.record(...events, ...outdated);
  return message;
}

/** Whether a command may write to the checkout, or sets a run going that will. */
export function needsCheckout(state: RunState, command: Command): boolean {
  const takesBest = command.name === 'answer' && state.questions.some(({ kind }) => kind === 'exhausted');
  return ['rewind', 'resume', 'amend', 'pick'].includes(command.name) || takesBest;
}

/** The engine reads no file, so this answer to a fault becomes the command that `resume --reload` gives. */
function asksToReload({ questions }: RunState, command: Command): boolean {
  const isOffered = questions.some(
    ({ kind, choices }) => kind === 'fault' && choices.some(({ id }) => id === CHOICES.reload.id),
  );
  return isOffered && command.name === 'answer' && normalizeName(command.choice) === CHOICES.reload.id;
}

/** A rewind also comes of taking the best candidate, so it is found among a command's events. */
async function requireOwnCommits(
  state: RunState,
  workspace: WorkspacePort,
  events: EventBody[],
): Promise<void> {
  const rewound = events.find((event) => event.type === 'operator.rewound');
  const point = rewound && iterationRecord(state, rewound.iteration).restorePoint;
  const obstacle = point && (await workspace.commits.whyNotRewind(point));
  if (obstacle) throw new UsageError(obstacle);
}

/** After a commit or a change of branch, the files that a rewind would replace are no longer the run's. */
async function requireSameHead(
  { iterations, plan, id }: RunState,
  workspace: WorkspacePort,
  advice: string,
): Promise<void> {
  const last = iterations.findLast(({ candidate }) => candidate)?.candidate?.position;
  const now = await workspace.position();
  // In a worktree, it is the run's own result that moves HEAD.
  if (!last || plan.worktree || (now.head === last.head && now.branch === last.branch)) return;
  throw new UsageError(
    `HEAD has moved since ${id} last looked, so that would replace newer work (a snapshot would keep it). ${advice}`,
  );
}

/** On another branch, an author would work on other files than those that the run is about. */
async function requireSameBranch(
  { iterations, plan, id }: RunState,
  workspace: WorkspacePort,
): Promise<void> {
  const last = iterations.findLast(({ candidate }) => candidate)?.candidate;
  // A protocol that commits may move the checkout itself, and a commit under review is checked out by any branch that has it.
  if (!last || plan.commits !== null || (last.isExisting && plan.change?.head.of === 'commit')) return;
  const { branch } = await workspace.position();
  if (branch === last.position.branch || (await workspace.currentTree()) === last.tree) return;
  throw new UsageError(
    `${id} worked on ${last.position.branch ?? 'a detached HEAD'}, and you are on ${branch ?? 'none'} with other files. Switch back first.`,
  );
}

/** An outcome belongs to the files that were judged. If they have changed since, they are judged again. */
async function changesSinceOutcome(state: RunState, workspace: WorkspacePort): Promise<EventBody[]> {
  const candidate = currentIteration(state)?.candidate;
  if (!candidate || state.outcome === null || state.outcome === 'stopped' || !judgedTree(state)) return [];
  const tree = await workspace.currentTree();
  if (tree === judgedTree(state)) return [];
  if (state.plan.commits !== null) {
    if (state.outcome === 'rejected') return [];
    throw new UsageError(
      `The files have changed since ${state.id} finished, and its commits cannot be judged again. Start a new run.`,
    );
  }
  const paths = (await workspace.changes(candidate.tree, tree)).map(({ path }) => path);
  // The override was for the old files, so the new gate is the operator's again.
  return [
    ...outdate(state, candidate.iteration, paths),
    ...(state.outcome === 'overridden' ? [HOLD_NEXT_GATE] : []),
  ];
}

/** Once a command has been carried out: how to get back the files that it replaced, if it did. */
export function recoveryHint({ replaced }: RunState, command: Command): string {
  if (command.name !== 'rewind' || !replaced) return '';
  const { paths, tip } = replaced;
  const files = ` That replaced ${listed(paths)}. To get a file back: ${recoveryCommand(replaced, paths)}`;
  return `${tip ? ` The branch was at ${tip.slice(0, 12)}.` : ''}${paths.length > 0 ? files : ''}`;
}
