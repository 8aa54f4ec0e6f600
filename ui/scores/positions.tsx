import type { ReactNode } from 'react';
import { stringify } from 'yaml';
import { agentLabel } from '../../src/engine/controls/command.ts';
import { seatsIn } from '../../src/engine/state/queries.ts';
import type { IterationRecord, RunState } from '../../src/engine/state/state.ts';
import type { RecordedReview, Seat } from '../../src/engine/vocabulary.ts';
import { vote } from '../../src/reports/facts.ts';
import { oneLine, plain } from '../../src/reports/plain.ts';
import { Columns, DIVIDER_WIDTH } from '../components/columns.tsx';
import { Column, useRoom } from '../components/room.tsx';
import { Mark } from '../components/signs.tsx';
import { Text } from '../components/text.tsx';
import { useRun } from '../state/run.ts';
import { Finding } from './findings.tsx';

const NARROWEST_COLUMN = 22;
/** An author's message may be of any length; the turn's records hold all of it. */
const LONGEST_STATEMENT = 4000;

/** What every role said about an iteration, in as many columns as fit. */
export function PositionColumns({ record }: { record: IterationRecord }): ReactNode {
  const { cols } = useRoom();
  const seats = useRun((run) => objectorsFirst(run, record));
  const most = Math.max(1, Math.floor((cols + DIVIDER_WIDTH) / (NARROWEST_COLUMN + DIVIDER_WIDTH)));
  const rowCount = Math.ceil(seats.length / most);
  const perRow = Math.ceil(seats.length / rowCount);
  const rows = Array.from({ length: rowCount }, (_, row) => seats.slice(row * perRow, (row + 1) * perRow));
  return rows.map((row) => (
    <Columns key={row[0]?.role} count={perRow}>
      {row.map((seat) => (
        <Position key={seat.role} record={record} seat={seat} />
      ))}
    </Columns>
  ));
}

/** What one role said about an iteration. */
export function Position({ record, seat }: { record: IterationRecord; seat: Seat }): ReactNode {
  const turn = useRun(({ turns }) =>
    turns.findLast(
      ({ role, iteration, state }) => role === seat.role && iteration === record.number && state === 'done',
    ),
  );
  const review = record.reviews.get(seat.role);
  // Text is an author's account of its work, or the position that a role was asked for.
  const words =
    typeof turn?.result === 'string' ? turn.result : (review?.summary ?? (turn && stringify(turn.result)));
  return (
    <Column>
      <Text wrap>
        <RoleAndVote name={seat.role} review={review} />
        {'  '}
        <Text tone="faint">{oneLine(agentLabel(turn ?? seat))}</Text>
      </Text>
      {words === undefined ? (
        <Text wrap tone="faint">
          {review === null ? 'Gave no review; you went on without it.' : 'Has not spoken in this iteration.'}
        </Text>
      ) : (
        <Text wrap>{shortened(plain(words).trim())}</Text>
      )}
      {review?.findings.map((finding, index) => (
        <Finding key={index} finding={finding} />
      ))}
    </Column>
  );
}

/** `security  ✗ fail 0.40`. */
export function RoleAndVote({ name, review }: { name: string; review?: RecordedReview | null }): ReactNode {
  return (
    <>
      <Text bold>{name}</Text>
      {review?.vote && (
        <>
          {'  '}
          <Mark passed={review.vote === 'pass'} /> {vote(review)}
        </>
      )}
    </>
  );
}

/** The order in which to read an iteration: who objects, the other reviewers, the advisers, and the author's claims last. */
export function objectorsFirst(run: RunState, record: IterationRecord): Seat[] {
  const order = ({ role, part }: Seat): number => {
    if (part !== 'reviewer') return part === 'adviser' ? 2 : 3;
    return record.reviews.get(role)?.vote === 'fail' ? 0 : 1;
  };
  return seatsIn(run, record).sort((first, second) => order(first) - order(second));
}

function shortened(text: string): string {
  return text.length > LONGEST_STATEMENT ? `${text.slice(0, LONGEST_STATEMENT)}…` : text;
}
