import type { ReactNode } from 'react';
import { decisionOf } from '../../src/engine/state/queries.ts';
import type { IterationRecord } from '../../src/engine/state/state.ts';
import type { Measure, Review } from '../../src/engine/vocabulary.ts';
import { score } from '../../src/reports/facts.ts';
import { oneLine } from '../../src/reports/plain.ts';
import { Column, useRoom } from '../components/room.tsx';
import { Mark } from '../components/signs.tsx';
import { Text } from '../components/text.tsx';
import { useRun } from '../state/run.ts';
import { glyph } from '../style/tone.ts';
import { widthOf } from '../style/width.ts';
import { boardLines, countText } from './board.ts';
import { byIteration, byJudge, criteriaInUse, iterationsUpTo, judgesIn, lowestScore } from './grid.ts';

const CELL = 5;
const FLOOR_CELL = 6;
const TREND_CELL = 6;
const BAR_CELLS = 10;
/** Names of criteria are cut before fewer judges than this are shown. */
const FEWEST_JUDGES = 4;
const NAME_WIDTHS = { least: 8, most: 18 };

interface ScoresProps {
  record: IterationRecord | undefined;
}

/** The protocol's own board, or else its table of scores. */
export function Scores({ record }: ScoresProps): ReactNode {
  const { cols } = useRoom();
  const { plan, board } = useRun();
  if (plan.board !== 'own') return <ScoreTable record={record} />;
  const lines = board ? boardLines(board, cols) : [];
  return lines.length > 0 && <Text>{lines.join('\n')}</Text>;
}

/** `0.45 > 0.25`, coloured by whether the bound is met. */
export function Comparison({ value, bound, wanted, met }: Measure): ReactNode {
  const [whenMet, whenMissed] = wanted === 'at-least' ? ['≥', '<'] : ['≤', '>'];
  return (
    <Text
      tone={met ? 'none' : 'bad'}
    >{`${score(value, met ? undefined : bound)} ${met ? whenMet : whenMissed} ${score(bound)}`}</Text>
  );
}

/**
 * Criteria against judges or against iterations, then the votes, then the panel's own figures. With no criteria,
 * there are only each judge's votes, by iteration.
 */
function ScoreTable({ record }: ScoresProps): ReactNode {
  const { cols } = useRoom();
  const run = useRun();
  const { scale } = run.plan;
  const criteria = criteriaInUse(run);
  const judges = judgesIn(run, record);
  const records = iterationsUpTo(run, record);
  const decision = record && decisionOf(run, record);
  const isByJudge = run.plan.board === 'judges' && criteria.length > 0;
  const hasRows = criteria.length + judges.length > 0;
  if (!hasRows && !decision?.measures.length && !decision?.counts?.length) return null;

  const names = [...criteria.map(({ name }) => name), ...(isByJudge ? [] : judges)];
  const longest = Math.min(NAME_WIDTHS.most, Math.max(NAME_WIDTHS.least, ...names.map(widthOf)));
  const floorWidth = criteria.some(({ floor }) => floor !== null) ? FLOOR_CELL : 0;
  const fitting = Math.max(1, Math.floor((cols - longest - floorWidth) / CELL));
  const { columns, votes } = isByJudge
    ? byJudge(run, record, Math.max(FEWEST_JUDGES, fitting))
    : byIteration(run, records.slice(-fitting));
  const headings = columns.map(({ heading }) => heading);
  const nameWidth = Math.max(4, Math.min(longest, cols - columns.length * CELL - floorWidth));
  const wideCells = headings.map((heading) => Math.max(CELL, widthOf(heading) + 1));
  const fitsHeadings = !isByJudge || nameWidth + sum(wideCells) + floorWidth <= cols;
  const cells = isByJudge && fitsHeadings ? wideCells : headings.map(() => CELL);
  const hasTrend = isByJudge && nameWidth + sum(cells) + floorWidth + TREND_CELL <= cols;

  const row = (name: ReactNode, values: ReactNode[]): ReactNode => (
    <>
      <Text width={nameWidth}>{name}</Text>
      {values.map((value, column) => (
        <Text key={headings[column]} width={cells[column]} align="right">
          {value}
        </Text>
      ))}
    </>
  );
  const title = <Text bold>{criteria.length > 0 ? 'SCORES' : 'VOTES'}</Text>;
  const lastHeadings = (
    <Text tone="faint">{`${floorWidth > 0 ? ' floor' : ''}${hasTrend ? ' trend' : ''}`}</Text>
  );
  return (
    <Column>
      {hasRows && (
        <Text>
          {fitsHeadings
            ? row(
                title,
                headings.map((heading) => (
                  <Text key={heading} tone="accent">
                    {heading}
                  </Text>
                )),
              )
            : title}
          {fitsHeadings && lastHeadings}
        </Text>
      )}
      {!fitsHeadings &&
        headings.map((heading, column) => (
          <Text key={heading}>
            <Leader name={heading} column={column} nameWidth={nameWidth} />
            {column === headings.length - 1 && lastHeadings}
          </Text>
        ))}
      {criteria.map(({ name, floor }) => (
        <Text key={name}>
          {row(
            oneLine(name),
            columns.map(({ heading, scoreOf }) => (
              <Score key={heading} value={scoreOf(name)} floor={floor} scale={scale} />
            )),
          )}
          <Text tone="faint" width={floorWidth} align="right">
            {floor !== null && short(floor, scale)}
          </Text>
          {hasTrend && ` ${trend(records, name, scale)}`}
        </Text>
      ))}
      {votes.map(({ name, reviews }) => (
        <Text key={name}>
          {row(
            name,
            reviews.map((review, column) => <Vote key={headings[column]} review={review} scale={scale} />),
          )}
        </Text>
      ))}
      {isByJudge && columns.length < judges.length && (
        <Text tone="faint">{`the ${columns.length} lowest of ${judges.length} judges`}</Text>
      )}
      {decision?.measures.map((measure) => (
        <Text key={measure.name}>
          <Text width={nameWidth}>{oneLine(measure.name)}</Text> <Bar measure={measure} scale={scale} />{' '}
          <Comparison {...measure} />
        </Text>
      ))}
      {Boolean(decision?.counts?.length) && <Text>{decision?.counts?.map(countText).join(' · ')}</Text>}
    </Column>
  );
}

/** A judge's name that is too long to head its column, with a line that leads there past the columns before. */
function Leader({ name, column, nameWidth }: { name: string; column: number; nameWidth: number }): ReactNode {
  const { horizontal, vertical, topRight } = glyph.box;
  const earlier = Array.from({ length: column }, () => vertical.padStart(CELL, horizontal));
  const lines = horizontal.repeat(nameWidth) + earlier.join('') + topRight.padStart(CELL, horizontal);
  // A long name may cross the earlier lines, and loses its beginning first: names tend to differ at the end.
  const room = lines.length - 2;
  const label = widthOf(name) > room ? `…${name.slice(1 - room)}` : name;
  return (
    <>
      <Text tone="accent">{label}</Text> <Text tone="faint">{lines.slice(widthOf(label) + 1)}</Text>
    </>
  );
}

function Score({
  value,
  floor,
  scale,
}: {
  value: number | undefined;
  floor: number | null;
  scale: number;
}): ReactNode {
  if (value === undefined) return <Text tone="faint">{glyph.idle}</Text>;
  return floor !== null && value < floor ? (
    <Text tone="bad">{glyph.fail + short(value, scale, floor)}</Text>
  ) : (
    short(value, scale)
  );
}

function Vote({ review, scale }: { review: Review | null | undefined; scale: number }): ReactNode {
  if (!review?.vote) return <Text tone="faint">{review === null ? '-' : glyph.idle}</Text>;
  return (
    <>
      <Mark passed={review.vote === 'pass'} />
      {review.score !== null && short(review.score, scale)}
    </>
  );
}

function Bar({ measure: { value, met }, scale }: { measure: Measure; scale: number }): ReactNode {
  const [empty, full] = glyph.bar;
  const filled = Math.round(Math.max(0, Math.min(1, value / scale)) * BAR_CELLS);
  return (
    <>
      <Text tone={met ? 'good' : 'bad'}>{full.repeat(filled)}</Text>
      <Text tone="faint">{empty.repeat(BAR_CELLS - filled)}</Text>
    </>
  );
}

function trend(records: IterationRecord[], criterion: string, scale: number): string {
  const scores = records.slice(1 - TREND_CELL).flatMap((record) => lowestScore(record, criterion) ?? []);
  return scores.map((value) => glyph.spark[Math.round((value / scale) * (glyph.spark.length - 1))]).join('');
}

/** `.85` and `1.0` out of one; `9` out of more. */
function short(value: number, scale: number, missedBound?: number): string {
  if (scale > 1) return String(Number(score(value, missedBound)));
  return score(value, missedBound)
    .replace(/^0\./, '.')
    .replace(/^1\.00$/, '1.0');
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}
