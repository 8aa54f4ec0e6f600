import { liveIterations, seatsIn } from '../../src/engine/state/queries.ts';
import type { IterationRecord, RunState } from '../../src/engine/state/state.ts';
import type { Criterion, Review } from '../../src/engine/vocabulary.ts';

type Vote = Review | null | undefined;

/** What the table of scores holds. A column is a judge, or an iteration. */
export interface Grid {
  columns: { heading: string; scoreOf(criterion: string): number | undefined }[];
  votes: { name: string; reviews: Vote[] }[];
}

export function judgesIn(run: RunState, record: IterationRecord | undefined): string[] {
  return seatsIn(run, record).flatMap(({ role, part }) => (part === 'reviewer' ? role : []));
}

/** Where not all judges fit, the most critical stay. */
export function byJudge(run: RunState, record: IterationRecord | undefined, most: number): Grid {
  const { scale } = run.plan;
  const all = judgesIn(run, record).map((role) => ({ role, review: record?.reviews.get(role) }));
  const kindness = (review: Vote): number =>
    (review?.vote === 'fail' ? 0 : 2) + (review?.score ?? scale) / scale;
  const critical = all
    .toSorted((first, second) => kindness(first.review) - kindness(second.review))
    .slice(0, most);
  const judges = all.filter((judge) => critical.includes(judge));
  return {
    columns: judges.map(({ role, review }) => ({
      heading: judgeName(run, role),
      scoreOf: (name) => review?.scores[name],
    })),
    votes: [{ name: 'vote', reviews: judges.map(({ review }) => review) }],
  };
}

export function byIteration(run: RunState, records: IterationRecord[]): Grid {
  return {
    columns: records.map((record) => ({
      heading: record.label?.short ?? String(record.number),
      scoreOf: (name) => lowestScore(record, name),
    })),
    votes: judgesIn(run, records.at(-1)).map((role) => ({
      name: judgeName(run, role),
      reviews: records.map(({ reviews }) => reviews.get(role)),
    })),
  };
}

/** Across iterations, a criterion that has never been scored does not apply. A jury's unscored floor must show. */
export function criteriaInUse({ plan, iterations }: RunState): Criterion[] {
  if (plan.board === 'judges') return plan.criteria;
  const scored = plan.criteria.filter(({ name }) =>
    iterations.some((record) => lowestScore(record, name) !== undefined),
  );
  return scored.length > 0 ? scored : plan.criteria;
}

export function iterationsUpTo(run: RunState, record: IterationRecord | undefined): IterationRecord[] {
  return record ? [...liveIterations(run).filter(({ number }) => number < record.number), record] : [];
}

/** The one that a floor is held against. */
export function lowestScore({ reviews }: IterationRecord, criterion: string): number | undefined {
  const scores = [...reviews.values()].flatMap((review) => review?.scores[criterion] ?? []);
  return scores.length === 0 ? undefined : Math.min(...scores);
}

/** The table of one task need not repeat its id for each judge. */
function judgeName({ seats }: RunState, name: string): string {
  const task = seats.find(({ role }) => role === name)?.task;
  return task !== undefined && name.endsWith(`-${task}`) ? name.slice(0, -task.length - 1) : name;
}
