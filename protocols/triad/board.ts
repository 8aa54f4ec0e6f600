import { boards, type Candidate, type Mark } from 'enbanc';
import { type Cycle, fixesUsed, type OpenRound } from './cycle.ts';
import type { Result } from './decision.ts';
import { type Action, isMustFix } from './replies.ts';

/** The steps of a round in order, and who takes each. */
const ACTORS = {
  request: 'worker',
  checks: 'Enbanc',
  verify: 'reviewer',
  result: 'reviewer',
  gate: 'Enbanc',
  close: 'reviewer',
  'human gate': 'you',
};
const STEPS = Object.keys(ACTORS);

const CLASS_CELLS = {
  'must-fix': 'must',
  'needs-a-test': 'test',
  'before-release': 'later',
  'record-only': 'note',
};

/** Shows the scoreboard with that step under way. With null, all steps are done. */
export function showStep({ cycle, round, failed }: OpenRound, at: Action | keyof typeof ACTORS | null): void {
  const reached = at === null ? STEPS.length : STEPS.indexOf(at === 'fix' ? 'request' : at);
  const markOf = (place: number): Mark => {
    if (place === reached) return 'busy';
    return place < reached ? 'good' : 'idle';
  };
  const first = fixesUsed(cycle) > 0 ? 'fix, request' : 'request';
  const rows = Object.entries(ACTORS).map(([step, actor], place) => ({
    mark: failed.includes(step) ? 'bad' : markOf(place),
    cells: [place === 0 ? first : step, actor],
  }));
  const history = boards.history('Raised', cycle.assessments);
  round.show({
    counts: [
      ...history.counts,
      { name: 'cycle', value: cycle.number, limit: null },
      { name: 'fixes', value: fixesUsed(cycle), limit: cycle.settings.maxFixes },
    ],
    tables: [...history.tables, { title: 'Steps', rows }],
  });
}

export function labelOf({ number, judged }: Cycle): { name: string; short: string } {
  const review = judged.length + 1;
  return { name: `cycle ${number}, review ${review}`, short: `c${number}.${review}` };
}

/** `submitted` is the worker's work, and `amended` has the reviewer's tests too. */
export function assessmentOf(
  cycle: Cycle,
  submitted: Candidate,
  amended: Candidate,
  { reply, findings, excused }: Result,
): boards.Assessment {
  const last = cycle.judged.at(-1);
  const refusal = excused ? 'waived' : 'fail';
  return {
    label: labelOf(cycle).short,
    author: { role: 'worker', isDone: true },
    checks: amended.checks,
    reviewer: { role: 'reviewer', vote: reply.must_fix ? refusal : 'pass' },
    secondOpinions: [],
    isUnchanged: last?.candidate.tree === submitted.tree && !last.gate.override && !last.gate.answer,
    items: findings.map(({ id, text }, index) => {
      const given = reply.findings[index] ?? { class: undefined };
      if (isMustFix(given)) return { id, text, cell: 'must', mark: 'bad' };
      return { id, text, cell: CLASS_CELLS[given.class ?? 'record-only'], mark: 'warning' };
    }),
    disputes: [],
  };
}
