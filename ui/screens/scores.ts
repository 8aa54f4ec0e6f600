import { currentIteration, decisionOf, liveIterations, seatsIn } from '../../src/engine/state/queries.ts';
import type { IterationRecord, RunState } from '../../src/engine/state/state.ts';
import type { Criterion, Decision, Measure, Review } from '../../src/engine/vocabulary.ts';
import { score } from '../../src/reports/facts.ts';
import { oneLine } from '../../src/reports/plain.ts';
import { glyph, mark, tone } from '../style/tone.ts';
import { alignRight, exactly } from '../style/width.ts';
import { boardLines, countText } from './board.ts';

const CELL = 5;
const FLOOR_CELL = 6;
const TREND_CELL = 6;
const BAR_CELLS = 10;
/** Names are cut before fewer judges than this are shown. */
const FEWEST_JUDGES = 4;
const NAME_WIDTHS = { least: 8, most: 18 };

/** A column of the table: a judge, or an iteration. */
interface Column {
  heading: string;
  scoreOf(criterion: string): number | undefined;
}

/** The iteration whose scores are worth showing: while the author works, the one before. */
export function shownIteration(state: RunState): IterationRecord | undefined {
  const current = currentIteration(state);
  return current?.candidate
    ? current
    : (liveIterations(state).findLast(({ candidate }) => candidate) ?? current);
}

/** Criteria against judges or against iterations, then the votes, then the panel's own figures. */
export function scoreTable(state: RunState, record: IterationRecord | undefined, width: number): string[] {
  const { board } = state.plan;
  if (board === 'own') return state.board ? boardLines(state.board, width) : [];
  const criteria = criteriaInUse(state);
  const judges = seatsIn(state, record).filter(({ part }) => part === 'reviewer');
  const names = [
    ...criteria.map(({ name }) => name),
    ...(board === 'iterations' ? judges.map(({ role }) => role) : []),
  ];
  const longest = Math.min(
    NAME_WIDTHS.most,
    Math.max(NAME_WIDTHS.least, ...names.map(({ length }) => length)),
  );
  const records = upTo(state, record);
  const fitting = Math.max(1, Math.floor((width - longest - FLOOR_CELL) / CELL));
  const { columns, votes } =
    board === 'judges'
      ? byJudge(state, record, Math.max(FEWEST_JUDGES, fitting))
      : byIteration(state, records.slice(-fitting));
  const leftOut = board === 'judges' ? judges.length - columns.length : 0;

  const nameWidth = Math.max(4, Math.min(longest, width - columns.length * CELL - FLOOR_CELL));
  const hasTrend = board === 'judges' && nameWidth + columns.length * CELL + FLOOR_CELL + TREND_CELL <= width;
  const row = (name: string, cells: string[], floor = '', trend = ''): string =>
    [
      exactly(name, nameWidth),
      ...cells.map((cell) => alignRight(cell, CELL)),
      alignRight(floor, FLOOR_CELL),
      hasTrend ? ` ${trend}` : '',
    ].join('');
  const criterionRow = ({ name, floor }: Criterion): string =>
    row(
      oneLine(name),
      columns.map(({ scoreOf }) => scoreCell(scoreOf(name), floor, state.plan.scale)),
      tone.faint(floor === null ? '' : short(floor, state.plan.scale)),
      trend(records, name, state.plan.scale),
    );
  return [
    row(
      tone.strong('SCORES'),
      columns.map(({ heading }) => tone.accent(heading)),
      tone.faint('floor'),
      tone.faint('trend'),
    ),
    ...criteria.map(criterionRow),
    ...votes.map(({ name, cells }) => row(name, cells)),
    ...(leftOut > 0 ? [tone.faint(`the ${columns.length} lowest of ${judges.length} judges`)] : []),
    ...figureLines(record && decisionOf(state, record), nameWidth, state.plan.scale),
  ];
}

/** `0.45 > 0.25`, coloured by whether the bound is met. */
export function comparison({ value, bound, wanted, met }: Measure): string {
  const [whenMet, whenMissed] = wanted === 'at-least' ? ['≥', '<'] : ['≤', '>'];
  const text = `${score(value, met ? undefined : bound)} ${met ? whenMet : whenMissed} ${score(bound)}`;
  return met ? text : tone.bad(text);
}

export function countTexts(decision: Decision | undefined): string[] {
  return decision?.counts?.map(countText) ?? [];
}

interface Grid {
  columns: Column[];
  votes: { name: string; cells: string[] }[];
}

/** Judges are headed by the numbers of their panes. Where not all fit, the most critical stay. */
function byJudge(state: RunState, record: IterationRecord | undefined, most: number): Grid {
  const all = seatsIn(state, record).flatMap(({ role, part }, index) =>
    part === 'reviewer' ? { heading: String(index + 1), review: record?.reviews.get(role) } : [],
  );
  const kindness = ({ review }: (typeof all)[number]): number =>
    (review?.vote === 'fail' ? 0 : 2) + (review?.score ?? state.plan.scale) / state.plan.scale;
  const critical = all.toSorted((first, second) => kindness(first) - kindness(second)).slice(0, most);
  const judges = all.filter((judge) => critical.includes(judge));
  return {
    columns: judges.map(({ heading, review }) => ({ heading, scoreOf: (name) => review?.scores[name] })),
    votes: [{ name: 'vote', cells: judges.map(({ review }) => voteCell(review, state.plan.scale)) }],
  };
}

function byIteration(state: RunState, records: IterationRecord[]): Grid {
  const judges = seatsIn(state, records.at(-1)).filter(({ part }) => part === 'reviewer');
  return {
    columns: records.map((record) => ({
      heading: record.label?.short ?? String(record.number),
      scoreOf: (name) => lowestScore(record, name),
    })),
    votes: judges.map(({ role }) => ({
      name: role,
      cells: records.map(({ reviews }) => voteCell(reviews.get(role), state.plan.scale)),
    })),
  };
}

/** Across iterations, a criterion that has never been scored does not apply. A jury's unscored floor must show. */
function criteriaInUse({ plan, iterations }: RunState): Criterion[] {
  if (plan.board === 'judges') return plan.criteria;
  const scored = plan.criteria.filter(({ name }) =>
    iterations.some((record) => lowestScore(record, name) !== undefined),
  );
  return scored.length > 0 ? scored : plan.criteria;
}

function upTo(state: RunState, record: IterationRecord | undefined): IterationRecord[] {
  return record ? [...liveIterations(state).filter(({ number }) => number < record.number), record] : [];
}

function figureLines(decision: Decision | undefined, nameWidth: number, scale: number): string[] {
  const measures = decision?.measures.map(
    (measure) => `${exactly(measure.name, nameWidth)} ${bar(measure, scale)} ${comparison(measure)}`,
  );
  const counts = countTexts(decision).join(' · ');
  return [...(measures ?? []), ...(counts ? [counts] : [])];
}

/** The one that a floor is held against. */
function lowestScore({ reviews }: IterationRecord, criterion: string): number | undefined {
  const scores = [...reviews.values()].flatMap((review) => review?.scores[criterion] ?? []);
  return scores.length === 0 ? undefined : Math.min(...scores);
}

function scoreCell(value: number | undefined, floor: number | null, scale: number): string {
  if (value === undefined) return tone.faint(glyph.idle);
  return floor !== null && value < floor
    ? tone.bad(glyph.fail + short(value, scale, floor))
    : short(value, scale);
}

function voteCell(review: Review | null | undefined, scale: number): string {
  if (!review?.vote) return tone.faint(review === null ? '-' : glyph.idle);
  return mark(review.vote === 'pass') + (review.score === null ? '' : short(review.score, scale));
}

function trend(records: IterationRecord[], criterion: string, scale: number): string {
  const scores = records.slice(1 - TREND_CELL).flatMap((record) => lowestScore(record, criterion) ?? []);
  return scores.map((value) => glyph.spark[Math.round((value / scale) * (glyph.spark.length - 1))]).join('');
}

function bar({ value, met }: Measure, scale: number): string {
  const [empty, full] = glyph.bar;
  const filled = Math.round(Math.min(1, value / scale) * BAR_CELLS);
  return (met ? tone.good : tone.bad)(full.repeat(filled)) + tone.faint(empty.repeat(BAR_CELLS - filled));
}

/** `.85` and `1.0` out of one; `9` out of more. */
function short(value: number, scale: number, missedBound?: number): string {
  if (scale > 1) return String(Number(score(value, missedBound)));
  return score(value, missedBound)
    .replace(/^0\./, '.')
    .replace(/^1\.00$/, '1.0');
}
