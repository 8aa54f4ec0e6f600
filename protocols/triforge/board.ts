import type { Board, Mark, Player } from 'enbanc';
import { describeContradiction, isBlocking } from './rules/convergence.ts';
import { tally } from './rules/findings.ts';
import { type LeaseState, MOST_REVIEW_CYCLES } from './rules/lease.ts';
import { mergedIds, type Sprint } from './sprint.ts';

type Table = Board['tables'][number];

const MARKS: Record<LeaseState, Mark> = {
  leased: 'busy',
  building: 'busy',
  review: 'busy',
  orphaned: 'warning',
  requeued: 'warning',
  failed: 'bad',
  escalated: 'bad',
  merged: 'good',
};

export function boardOf(sprint: Sprint): Board {
  const { tasks, leases, cycles, settings } = sprint;
  const cycle = cycles.at(-1);
  const lanes = cycle?.lanes ?? [];
  const gaps = lanes.flatMap(({ lane, gap }) => (gap === null ? [] : `${lane}: ${gap}`));
  const blocked = [...leases.values()].filter(({ state }) => MARKS[state] === 'bad');
  const severities = Object.entries(cycle ? tally(cycle.issues) : {});
  return {
    counts: [
      ...(tasks.length > 0 ? [{ name: 'merged', value: mergedIds(sprint).length, limit: tasks.length }] : []),
      ...severities.map(([name, value]) => ({ name, value: value as number, limit: null })),
      ...(cycle ? [{ name: 'cycle', value: cycles.length, limit: MOST_REVIEW_CYCLES }] : []),
    ],
    tables: [
      leaseTable(sprint),
      list(
        'Blocked',
        'bad',
        blocked.map(({ task, reason }) => `${task.id}: ${reason}`),
      ),
      {
        title: 'Lanes',
        columns: ['P1', 'P2', 'P3'],
        rows: lanes.map(({ lane, findings, gap }) => ({
          mark: gap || findings.some((finding) => isBlocking(finding, settings.mode)) ? 'bad' : 'good',
          cells: [lane, ...Object.values(tally(findings)).map(String)],
        })),
      },
      list('Coverage gaps', 'bad', gaps),
      list('Dissent', 'warning', cycle?.contradictions.map(describeContradiction) ?? []),
    ],
  };
}

function leaseTable({ tasks, leases }: Sprint): Table {
  const rows = tasks.map(({ task, wave }): Table['rows'][number] => {
    const lease = leases.get(task.id);
    if (!lease) return { mark: 'idle', cells: [task.id, String(wave)] };
    const { state, builder, reviewer, cycle, risk } = lease;
    const review = Math.min(cycle + 1, MOST_REVIEW_CYCLES);
    const cells = [task.id, wave, shortName(builder), reviewer ? shortName(reviewer) : '', review, risk];
    return { mark: MARKS[state], cells: cells.map(String) };
  });
  return { title: 'Lease', columns: ['wave', 'builder', 'reviewer', 'cyc', 'risk'], rows };
}

function list(title: string, mark: Mark, lines: string[]): Table {
  return { title, rows: lines.map((line) => ({ mark, cells: [line] })) };
}

/** The board is narrow, and the model tells more than the agent. */
function shortName({ agent, model }: Player): string {
  return model ?? agent;
}
