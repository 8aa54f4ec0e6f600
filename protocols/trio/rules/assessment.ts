import type { boards, Mark } from 'enbanc';
import { criteriaIn, type Result } from '../mailbox/criteria.ts';
import { parsePlan, recommendationIn } from '../mailbox/plan.ts';
import type { Evaluation } from './evaluation.ts';

const VOTES = { SHIP: 'pass', ITERATE: 'fail', NEEDS_HUMAN: 'asks', BLOCKED: 'asks' } as const;
const CELLS: Record<Result, { cell: string; mark: Mark }> = {
  passed: { cell: 'pass', mark: 'good' },
  failed: { cell: 'FAIL', mark: 'bad' },
  unverified: { cell: '?', mark: 'warning' },
};
/** Where a criterion's name ends: at a result in capitals, at one after a colon, or at the dash before its evidence. */
const NAME_END =
  /\b(?:PASS|FAIL|PASSED|FAILED|NOT MET|MET|UNVERIFIED|PARTIAL)\b|[✓✔✅✗✘❌]|^\[[ x]\]|:\s*(?:[Pp]ass|[Ff]ail|[Uu]nverified)(?:ed)?\b|\b[Uu]nverified\b|\s[—–]\s/u;
/** Such as `AC1`, which names a criterion however the rest is worded. */
const REFERENCE = /^[a-z]{1,3}-?\d+(?:\.\d+)*(?=[\s:]|\.\s|$)/i;

type Given = Pick<boards.Assessment, 'label' | 'author'> &
  Partial<boards.Assessment> & { isExcused?: boolean };

/** An evaluation as the scoreboard takes it. `earlier` are those before it. */
export function assessmentOf(
  { ruling, text }: Evaluation,
  { isExcused, ...given }: Given,
  earlier: boards.Assessment[],
): boards.Assessment {
  const items = itemsIn(text, given.part);
  const before = earlier.findLast(({ part }) => part === given.part);
  const relapsed = items.filter(
    ({ id, mark }) => mark === 'bad' && before?.items.some((item) => item.id === id && item.mark === 'good'),
  );
  const vote = ruling.word === 'ITERATE' && isExcused ? 'waived' : VOTES[ruling.word];
  return {
    checks: [],
    secondOpinions: [],
    isUnchanged: false,
    ...given,
    reviewer: { role: 'evaluator', vote },
    items,
    disputes: relapsed.map((item) => `passed in ${before?.label}, and now fails: ${item.text}`),
  };
}

/** Whether the lead's plan says that its work is done. Null for a plan that cannot be read. */
export function claimsDone(plan: string): boolean | null {
  const recommendation = recommendationIn(plan);
  if (recommendation) return recommendation === 'SHIP';
  const { slices } = parsePlan(plan);
  return slices?.length ? slices.every(({ status }) => status === 'complete') : null;
}

function itemsIn(verdict: string, part = ''): boards.Item[] {
  const counts = new Map<string, number>();
  return criteriaIn(verdict).map(({ text, result }) => {
    const pieces = text
      .split(NAME_END)
      .map((piece) => piece.replaceAll(/^[\s:;,.)\]=→—–-]+|[\s:;,([=→—–-]+$/g, ''));
    const name = pieces.find((piece) => /[\p{L}\p{N}]/u.test(piece)) ?? text;
    const key = (REFERENCE.exec(name)?.[0] ?? name).toLowerCase();
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return { id: `${part}/${key}/${counts.get(key)}`, text: name, ...CELLS[result] };
  });
}
