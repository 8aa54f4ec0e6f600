import { currentIteration, decisionOf, liveIterations, seatsIn } from '../../src/engine/queries.ts';
import type { IterationRecord, RunState } from '../../src/engine/state.ts';
import type { Criterion, Measure, Review } from '../../src/engine/vocabulary.ts';
import { glyph, mark, tone } from '../style/tone.ts';
import { alignRight, exactly } from '../style/width.ts';
import { score } from '../text/facts.ts';
import { oneLine } from '../text/plain.ts';

const CELL = 5;
const FLOOR_CELL = 6;
const TREND_CELL = 6;
const BAR_CELLS = 10;
const NAME_WIDTHS = { least: 8, most: 18 };

/** The iteration whose scores are worth showing: while the author works, the one before. */
export function shownIteration(state: RunState): IterationRecord | undefined {
  const current = currentIteration(state);
  return current?.candidate
    ? current
    : (liveIterations(state).findLast(({ candidate }) => candidate) ?? current);
}

/** Criteria against judges, who are headed by the numbers of their panes. Then the panel's own figures. */
export function scoreTable(state: RunState, record: IterationRecord | undefined, width: number): string[] {
  const { criteria } = state.plan;
  const judges = seatsIn(state, record).flatMap(({ role, part }, index) =>
    part === 'reviewer' ? { number: index + 1, review: record?.reviews.get(role) } : [],
  );
  const longest = Math.max(NAME_WIDTHS.least, ...criteria.map(({ name }) => name.length));
  const nameWidth = Math.max(
    4,
    Math.min(longest, NAME_WIDTHS.most, width - judges.length * CELL - FLOOR_CELL),
  );
  const hasTrend = nameWidth + judges.length * CELL + FLOOR_CELL + TREND_CELL <= width;
  const row = (name: string, cells: string[], floor = '', trend = ''): string =>
    exactly(name, nameWidth) +
    cells.map((cell) => alignRight(cell, CELL)).join('') +
    alignRight(floor, FLOOR_CELL) +
    (hasTrend ? ` ${trend}` : '');

  const criterionRow = (criterion: Criterion): string =>
    row(
      oneLine(criterion.name),
      judges.map(({ review }) => scoreCell(review?.scores[criterion.name], criterion.floor)),
      tone.faint(criterion.floor === null ? '' : short(criterion.floor)),
      trend(state, criterion.name, record?.number ?? 0),
    );
  const measures = (record && decisionOf(state, record)?.measures) ?? [];
  return [
    row(
      tone.strong('SCORES'),
      judges.map(({ number }) => tone.accent(String(number))),
      tone.faint('floor'),
      tone.faint('trend'),
    ),
    ...criteria.map(criterionRow),
    row(
      'vote',
      judges.map(({ review }) => voteCell(review)),
    ),
    ...measures.map(
      (measure) => `${exactly(measure.name, nameWidth)} ${bar(measure)} ${comparison(measure)}`,
    ),
  ];
}

/** `0.45 > 0.25`, coloured by whether the bound is met. */
export function comparison({ value, bound, wanted, met }: Measure): string {
  const [whenMet, whenMissed] = wanted === 'at-least' ? ['≥', '<'] : ['≤', '>'];
  const text = `${score(value, met ? undefined : bound)} ${met ? whenMet : whenMissed} ${score(bound)}`;
  return met ? text : tone.bad(text);
}

function scoreCell(value: number | undefined, floor: number | null): string {
  if (value === undefined) return tone.faint(glyph.idle);
  return floor !== null && value < floor ? tone.bad(glyph.fail + short(value, floor)) : short(value);
}

function voteCell(review: Review | null | undefined): string {
  if (!review?.vote) return tone.faint(review === null ? '-' : glyph.idle);
  return mark(review.vote === 'pass') + (review.score === null ? '' : short(review.score));
}

/** The lowest score of each iteration, since that is the one a floor is held against. */
function trend(state: RunState, criterion: string, upTo: number): string {
  const records = liveIterations(state).filter(({ number }) => number <= upTo);
  const levels = records.slice(1 - TREND_CELL).flatMap(({ reviews }) => {
    const scores = [...reviews.values()].flatMap((review) => review?.scores[criterion] ?? []);
    return scores.length === 0 ? [] : Math.round(Math.min(1, ...scores) * (glyph.spark.length - 1));
  });
  return levels.map((level) => glyph.spark[level]).join('');
}

function bar({ value, met }: Measure): string {
  const [empty, full] = glyph.bar;
  const filled = Math.round(Math.min(1, value) * BAR_CELLS);
  return (met ? tone.good : tone.bad)(full.repeat(filled)) + tone.faint(empty.repeat(BAR_CELLS - filled));
}

/** `.85`, `1.0`. */
function short(value: number, missedBound?: number): string {
  return score(value, missedBound)
    .replace(/^0\./, '.')
    .replace(/^(\d+\.\d)0$/, '$1');
}
