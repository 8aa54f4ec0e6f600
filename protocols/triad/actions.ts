import { repo, UsageError, unstable, type World } from 'enbanc';
import {
  latestCandidate,
  type Memos,
  type Role,
  type Rollback,
  reviewSnapshot,
  unfinishedTurn,
} from './state.ts';

export const ACTIONS = [
  { id: 'rollback', label: 'Roll the files back to the review snapshot' },
  { id: 'reset', label: 'Start again from the first cycle' },
];

export function act(state: unstable.RunState, action: string): unstable.CommandResult {
  return action === 'reset' ? reset(state) : rollback(state);
}

/** Carries out a rollback that was asked for, before a turn begins again. A client resets the files itself, where it safely can. */
export async function rollBackIfAsked(world: World, role: Role, round: number): Promise<void> {
  const asked = world.recall<Rollback | null>('triad/rollback');
  if (!asked) return;
  // A rewind has left the round that it was meant for.
  if ((asked.round ?? round) !== round) return world.keep('triad/rollback', null);
  // `git reset --hard` needs a commit, and would wipe out the operator's work that the commit lacks.
  const canReset = asked.sha !== world.recall('triad/stand-in') && !world.recall('triad/beside-operator');
  const files = world.seat(role).agent === unstable.EXTERNAL_AGENT && canReset ? null : asked.files;
  if (files) await world.restore(files);
  else {
    const command = repo.recoveryCommand(await world.snapshot('before-rollback'));
    world.warn(`Before the rollback, the files were kept. To get one back: ${command}`);
  }
  world.keep('triad/rollback', files ? null : { ...asked, isSaved: true });
}

function reset(state: unstable.RunState): unstable.CommandResult {
  const cleared: (keyof Memos)[] = ['triad/snapshot', 'triad/rollback', 'remark'];
  return {
    events: [
      ...cleared.map((name): unstable.EventBody => ({ type: 'memo.kept', name, value: null })),
      ...unstable.startOver(state, 'the run was reset'),
    ],
    message: 'Back at the start of the first cycle. Files and commits stay as they are.',
  };
}

function rollback(state: unstable.RunState): unstable.CommandResult {
  const sha = reviewSnapshot(state);
  const reviewed = latestCandidate(state);
  const turn = unfinishedTurn(state);
  if (sha === null || (!reviewed && turn?.agent !== unstable.EXTERNAL_AGENT)) {
    throw new UsageError('No review snapshot is recorded. There is one from `verify` until `close`.');
  }
  if (!turn) {
    throw new UsageError(
      'A rollback starts a turn again, and no role is in one. Let the next turn begin first.',
    );
  }
  const files = reviewed ? { tree: reviewed.tree, commit: reviewed.commit } : null;
  const value: Rollback = { sha, round: turn.iteration, files, isSaved: false };
  return {
    events: [
      { type: 'memo.kept', name: 'triad/rollback', value },
      { type: 'operator.retried', role: turn.role },
    ],
    message: `The files are saved and go back to ${sha.slice(0, 12)}, and ${turn.role} starts its turn again.`,
  };
}
