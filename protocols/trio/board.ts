import type { Board, Mark } from 'enbanc';
import { type Result, tally } from './mailbox/criteria.ts';
import { isLive } from './mailbox/queue.ts';
import type { SliceState, Survey } from './mailbox/survey.ts';
import { BACKPRESSURE } from './rules/backlog.ts';
import { MAX_REPAIRS } from './rules/routing.ts';

const MOST_CRITERIA = 12;
const RESULT_MARKS: Record<Result, Mark> = { failed: 'bad', unverified: 'warning', passed: 'good' };
const SLICE_MARKS: Record<SliceState, Mark> = {
  planned: 'idle',
  building: 'busy',
  retired: 'idle',
  faulted: 'bad',
  repairing: 'busy',
  shipped: 'good',
};

/** A mailbox as it stands. */
export function boardOf({ mode, criteria, slices, faults, repairs }: Survey): Board {
  const live = faults.filter(isLive);
  const results = criteria.length > 0 ? Object.entries(tally(criteria)) : [];
  const worstFirst = Object.keys(RESULT_MARKS).flatMap((wanted) =>
    criteria.filter(({ result }) => result === wanted),
  );
  return {
    counts: [
      ...results.map(([name, value]) => ({ name, value, limit: null })),
      mode === 'lockstep'
        ? { name: 'repairs', value: repairs, limit: MAX_REPAIRS }
        : { name: 'open faults', value: live.length, limit: BACKPRESSURE },
    ],
    tables: [
      {
        title: 'Slices',
        rows: slices.map(({ id, state }) => ({ mark: SLICE_MARKS[state], cells: [id, state] })),
      },
      {
        title: 'Faults',
        rows: live.map(({ id, status, reason }) => ({
          mark: status === 'open' ? 'bad' : 'busy',
          cells: [id, status, reason],
        })),
      },
      {
        title: 'Criteria',
        rows: worstFirst.slice(0, MOST_CRITERIA).map(({ result, text }) => ({
          mark: RESULT_MARKS[result],
          cells: [text.split(/\s[—–]\s/)[0] ?? text],
        })),
      },
    ],
  };
}
