import type { RecordedFinding, Seat } from '../engine/vocabulary.ts';
import type { Bug, Cases } from './find-cases.ts';
import type { Trial } from './trial.ts';

/** A reviewer may well cite the condition above a faulty line, or the call below it. */
export const LINES_OF_LEEWAY = 2;
/** For an interval of 95%. */
const Z = 1.959964;

export type Result = 'caught' | 'noticed' | 'missed' | 'blocked' | 'passed' | 'failed' | 'pending';

/** A share with its interval. Both are null where nothing was counted. */
export interface Rate {
  share: number | null;
  interval: [number, number] | null;
}

export type Scores = ReturnType<typeof score>;

/** Most of `enbanc calibrate --json`. Scripts depend on these names. */
export function score({ bugs, controls }: Cases, judges: Seat[], trials: Trial[]) {
  const resultsOf = (commit: string, bug?: Bug): Record<string, Result> =>
    Object.fromEntries(
      trials
        .filter((trial) => trial.commit.id === commit)
        .map((trial) => [trial.judge.role, resultOf(trial, bug)]),
    );
  const scoredBugs = bugs.map((bug) => {
    const places = bug.places.map(({ fix, file, lines }) => ({
      fixed_by: fix.id,
      fix_subject: fix.subject,
      file,
      lines,
    }));
    const { id: commit, subject } = bug.commit;
    return {
      commit,
      subject,
      ...(places[0] as (typeof places)[number]),
      places,
      results: resultsOf(commit, bug),
    };
  });
  const scoredControls = controls.map(({ id, subject }) => ({ commit: id, subject, results: resultsOf(id) }));
  const rows = [...scoredBugs, ...scoredControls].map(({ results }) => results);

  // Only commits on which all have a verdict compare judges fairly. One that has none at all would leave no such commit.
  const roles = judges.map(({ role }) => role).filter((role) => rows.some((row) => isVerdict(row[role])));
  const complete = rows.filter((row) => roles.length > 0 && roles.every((role) => isVerdict(row[role])));
  const byAny = complete.map((row) => {
    const given = roles.map((role) => row[role]);
    return (['caught', 'blocked', 'passed'] as const).find((result) => given.includes(result)) ?? 'missed';
  });
  return {
    cases: scoredBugs,
    controls: scoredControls,
    judges: judges.map(({ role, agent, model }) => {
      const own = trials.filter(({ judge }) => judge.role === role);
      const catchers = (row: Record<string, Result>): string[] =>
        roles.filter((each) => row[each] === 'caught');
      const results = rows.map((row) => row[role]);
      return {
        role,
        agent,
        model,
        ...counts(results),
        noticed: results.filter((result) => result === 'noticed').length,
        unique_catches: complete.filter((row) => catchers(row).join() === role).length,
        failed: results.filter((result) => result === 'failed').length,
        pending: results.filter((result) => result === 'pending').length,
        failure: own.findLast(({ outcome }) => outcome.failure)?.outcome.failure?.message ?? null,
        ...spending(own),
      };
    }),
    together: counts(byAny),
    ...spending(trials),
  };
}

export function resultOf({ outcome }: Trial, bug: Bug | undefined): Result {
  if (outcome.state !== 'judged') return outcome.state === 'failed' ? 'failed' : 'pending';
  const findings = bug ? outcome.findings.filter((finding) => isAt(bug, finding)) : outcome.findings;
  if (findings.some(({ blocking }) => blocking)) return bug ? 'caught' : 'blocked';
  if (!bug) return 'passed';
  return findings.length > 0 ? 'noticed' : 'missed';
}

/** Wilson's interval, which stays honest for few cases and for shares near 0 or 1. */
export function rateOf(hits: number, total: number): Rate {
  if (total === 0) return { share: null, interval: null };
  const centre = (hits + Z ** 2 / 2) / (total + Z ** 2);
  const reach = (Z / (total + Z ** 2)) * Math.sqrt((hits * (total - hits)) / total + Z ** 2 / 4);
  const rounded = (value: number): number => Math.abs(Number(value.toFixed(4)));
  return { share: rounded(hits / total), interval: [rounded(centre - reach), rounded(centre + reach)] };
}

export function spending(trials: Trial[]): {
  cost_usd: number | null;
  unpriced_turns: number;
  time_ms: number;
} {
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  const costs = trials.flatMap(({ outcome }) => outcome.costUsd ?? []);
  return {
    cost_usd: costs.length > 0 ? Number(sum(costs).toFixed(9)) : null,
    unpriced_turns: sum(trials.map(({ outcome }) => outcome.unpricedTurns)),
    time_ms: sum(trials.map(({ outcome }) => outcome.timeMs)),
  };
}

function counts(results: (Result | undefined)[]) {
  const count = (...wanted: Result[]): number =>
    results.filter((result) => result && wanted.includes(result)).length;
  const [caught, missed, blocked, passed] = [
    count('caught'),
    count('missed', 'noticed'),
    count('blocked'),
    count('passed'),
  ];
  return {
    caught,
    missed,
    catch_rate: rateOf(caught, caught + missed),
    controls_blocked: blocked,
    controls_passed: passed,
    block_rate: rateOf(blocked, blocked + passed),
  };
}

function isVerdict(result: Result | undefined): boolean {
  return result !== 'failed' && result !== 'pending';
}

function isAt({ places }: Bug, { file, line, unverified }: RecordedFinding): boolean {
  if (line === undefined || unverified !== null) return false;
  return places.some(
    (place) => place.file === file && place.lines.some((each) => Math.abs(each - line) <= LINES_OF_LEEWAY),
  );
}
