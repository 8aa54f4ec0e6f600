import { UsageError } from '../../src/base/errors.ts';
import type { CommandResult } from '../../src/engine/controls/command.ts';
import { startOver } from '../../src/engine/controls/start-over.ts';
import type { EventBody } from '../../src/engine/journal/events.ts';
import { recoveryCommand } from '../../src/engine/recovery.ts';
import type { World } from '../../src/engine/scope/world.ts';
import { EXTERNAL_AGENT } from '../../src/engine/service.ts';
import { candidateKey, liveIterations } from '../../src/engine/state/queries.ts';
import type { RunState } from '../../src/engine/state/state.ts';
import type { Candidate } from '../../src/engine/vocabulary.ts';
import { type Memos, type Rollback, recall } from './memos.ts';
import { type Role, unfinishedTurn } from './standing.ts';

export const ACTIONS = [
  { id: 'rollback', label: 'Roll the files back to the review snapshot' },
  { id: 'reset', label: 'Start again from the first cycle' },
];

export function act(state: RunState, action: string): CommandResult {
  return action === 'reset' ? reset(state) : rollback(state);
}

/** Carries out a rollback that was asked for, before a turn begins again. A client resets the files itself. */
export async function rollBackIfAsked(world: World, role: Role): Promise<void> {
  const asked = world.recall<Rollback | null>('triad/rollback');
  if (!asked) return;
  const files = world.seat(role).agent === EXTERNAL_AGENT ? null : asked.files;
  if (files) await world.restore(files);
  else
    world.warn(
      `Before the rollback, the files were kept. To get one back: ${recoveryCommand(await world.snapshot('before-rollback'))}`,
    );
  world.keep('triad/rollback', files ? null : { ...asked, isSaved: true });
}

function reset(state: RunState): CommandResult {
  const cleared: (keyof Memos)[] = ['triad/snapshot', 'triad/rollback', 'remark'];
  return {
    events: [
      ...cleared.map((name): EventBody => ({ type: 'memo.kept', name, value: null })),
      ...startOver(state, 'the run was reset'),
    ],
    message: 'Back at the start of the first cycle. Files and commits stay as they are.',
  };
}

function rollback(state: RunState): CommandResult {
  const sha = recall(state, 'triad/snapshot');
  const reviewed = liveIterations(state)
    .flatMap(({ number }) => (state.steps.get(candidateKey(number))?.result as Candidate | undefined) ?? [])
    .at(-1);
  const turn = unfinishedTurn(state);
  if (sha === null || (!reviewed && turn?.agent !== EXTERNAL_AGENT)) {
    throw new UsageError('No review snapshot is recorded. There is one from `verify` until `close`.');
  }
  if (!turn) {
    throw new UsageError(
      'A rollback starts a turn again, and no role is in one. Let the next turn begin first.',
    );
  }
  const files = reviewed ? { tree: reviewed.tree, commit: reviewed.commit } : null;
  const value: Rollback = { sha, files, isSaved: false };
  return {
    events: [
      { type: 'memo.kept', name: 'triad/rollback', value },
      { type: 'operator.retried', role: turn.role },
    ],
    message: `The files are saved and go back to ${sha.slice(0, 12)}, and ${turn.role} starts its turn again.`,
  };
}
