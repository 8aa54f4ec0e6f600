import { existsSync } from 'node:fs';
import { JournalError } from '../engine/journal/file.ts';
import { costOf } from '../engine/state/queries.ts';
import type { RunState } from '../engine/state/state.ts';
import type { Failure, RecordedFinding } from '../engine/vocabulary.ts';
import { readRun } from '../runs/catalog.ts';
import type { RunRecords } from '../runs/records.ts';

export interface TrialOutcome {
  /** Only `judged` has a verdict. */
  state: 'new' | 'unfinished' | 'failed' | 'judged';
  /** Nothing more will come of it. A failure that is not final is tried again by the next calibration. */
  isFinal: boolean;
  /** One whose proof reproduced is blocking. */
  findings: RecordedFinding[];
  failure: { kind: Failure['kind'] | 'fault'; message: string } | null;
  costUsd: number | null;
  unpricedTurns: number;
  timeMs: number;
}

const NEW: TrialOutcome = {
  state: 'new',
  isFinal: false,
  findings: [],
  failure: null,
  costUsd: null,
  unpricedTurns: 0,
  timeMs: 0,
};

/** What a trial's journal says. A damaged one holds no verdict that could be trusted, so the trial counts as new. */
export function readOutcome(records: RunRecords | null): TrialOutcome {
  try {
    return records && existsSync(records.journal) ? outcomeOf(readRun(records)) : NEW;
  } catch (error) {
    if (error instanceof JournalError) return NEW;
    throw error;
  }
}

function outcomeOf(state: RunState): TrialOutcome {
  const { turns, outcome, questions, iterations, proofRuns } = state;
  const { usd, pricedTurns, unpricedTurns } = costOf(turns);
  const spent = {
    ...NEW,
    costUsd: pricedTurns > 0 ? usd : null,
    unpricedTurns,
    timeMs: turns.reduce((sum, { ended }) => sum + (ended?.elapsedMs ?? 0), 0),
  };
  if (outcome !== 'accepted' && outcome !== 'rejected') {
    const [question] = questions;
    if (!question) return { ...spent, state: 'unfinished' };
    const failure = question.role ? turns.at(-1)?.failure : null;
    const message = failure ? [failure.message, ...failure.lastLines.slice(-1)].join(' ') : question.text;
    return { ...spent, state: 'failed', failure: { kind: failure?.kind ?? 'fault', message } };
  }

  const [review] = iterations[0]?.reviews.values() ?? [];
  // The engine votes in place of a judge that replied `BLOCKED:`.
  const standIn = turns.find((turn) => turn.review && turn.result === null)?.review;
  if (!review || standIn) {
    const message = standIn?.summary ?? 'The commit has no change that a judge could be shown.';
    return { ...spent, state: 'failed', isFinal: true, failure: { kind: 'blocked', message } };
  }
  const proved = new Set(proofRuns.flatMap((run) => (run.outcome === 'reproduced' ? run.id : [])));
  const findings = review.findings.map((each) => ({
    ...each,
    blocking: each.blocking || proved.has(each.id),
  }));
  return { ...spent, state: 'judged', isFinal: true, findings };
}
