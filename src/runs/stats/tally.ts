import { type Hearing, type Judge, type JudgeTurn, type Judging, objects, type Raised } from './judging.ts';

/** One judge in `enbanc stats --json`. Scripts depend on these names. */
export interface JudgeStats extends Judge {
  reviews: number;
  failures: number;
  blockers: number;
  unique_blockers: number;
  proved_blockers: number;
  false_findings: number;
  gates: number;
  gates_decided: number;
  agreement: (Judge & { shared: number; agreed: number })[];
  time_ms: number;
  cost_usd: number | null;
  unpriced_turns: number;
}

type RowOf = (judge: Judge) => JudgeStats;

/** Adds up runs for each role, agent and model. Those that found most by themselves come first. */
export function tally(runs: Judging[]): JudgeStats[] {
  const rows = new Map<string, JudgeStats>();
  const rowOf: RowOf = (judge) => {
    const name = `${judge.role}\n${judge.agent}\n${judge.model ?? ''}`;
    const row = rows.get(name) ?? emptyRow(judge);
    rows.set(name, row);
    return row;
  };
  for (const { turns, hearings } of runs) {
    for (const turn of turns) countTurn(turn, rowOf(turn.judge));
    for (const hearing of hearings) countHearing(hearing, rowOf);
  }
  for (const raised of new Set(runs.flatMap(({ findings }) => [...findings.values()]))) {
    countFinding(raised, rowOf);
  }
  // A reused reply does not say which model gave it, so it may have a row with no turn.
  const hasWorked = (row: JudgeStats): boolean => row.cost_usd !== null || row.unpriced_turns > 0;
  return [...rows.values()]
    .filter(hasWorked)
    .sort((one, other) => other.unique_blockers - one.unique_blockers || one.role.localeCompare(other.role));
}

function emptyRow(judge: Judge): JudgeStats {
  return {
    ...judge,
    reviews: 0,
    failures: 0,
    blockers: 0,
    unique_blockers: 0,
    proved_blockers: 0,
    false_findings: 0,
    gates: 0,
    gates_decided: 0,
    agreement: [],
    time_ms: 0,
    cost_usd: null,
    unpriced_turns: 0,
  };
}

function countTurn({ kind, elapsedMs, costUsd }: JudgeTurn, row: JudgeStats): void {
  if (kind === 'review') row.reviews++;
  if (kind === 'failure') row.failures++;
  row.time_ms += elapsedMs ?? 0;
  if (costUsd === null) row.unpriced_turns++;
  // Sums of binary fractions would print as 0.30000000000000004.
  else row.cost_usd = Number(((row.cost_usd ?? 0) + costUsd).toFixed(9));
}

function countHearing({ votes, gate }: Hearing, rowOf: RowOf): void {
  const cast = [...votes.values()].map((vote) => ({
    ...vote,
    row: rowOf(vote.judge),
    objects: objects(vote),
  }));
  const objectors = new Set(cast.flatMap((vote) => (vote.objects ? vote.row : [])));
  for (const row of new Set(gate ? cast.flatMap((vote) => (vote.isNew ? vote.row : [])) : [])) {
    row.gates++;
    if (gate === 'blocked' && objectors.size === 1 && objectors.has(row)) row.gates_decided++;
  }
  for (const vote of cast) {
    for (const other of cast) {
      if (other.row === vote.row || !(vote.isNew || other.isNew)) continue;
      const pair = pairOf(vote.row, other.judge);
      pair.shared++;
      if (vote.objects === other.objects) pair.agreed++;
    }
  }
}

function pairOf({ agreement }: JudgeStats, other: Judge): JudgeStats['agreement'][number] {
  const known = agreement.find(
    ({ role, agent, model }) => role === other.role && agent === other.agent && model === other.model,
  );
  if (known) return known;
  const pair = { ...other, shared: 0, agreed: 0 };
  agreement.push(pair);
  return pair;
}

function countFinding({ by, isProved, isFalse }: Raised, rowOf: RowOf): void {
  const raisings = by.map((raising) => ({ ...raising, row: rowOf(raising.judge) }));
  for (const row of new Set(raisings.flatMap((raising) => (raising.isNew ? raising.row : [])))) {
    const own = raisings.filter((raising) => raising.row === row);
    if (isFalse) row.false_findings++;
    if (!isProved && !own.some(({ blocking }) => blocking)) continue;
    row.blockers++;
    if (isProved) row.proved_blockers++;
    // The role's next player is no second finder, unless the two sat side by side.
    const isShared = raisings.some(
      (other) =>
        other.row !== row &&
        (other.row.role !== row.role || own.some(({ hearing }) => hearing === other.hearing)),
    );
    if (!isShared) row.unique_blockers++;
  }
}
