import { stringify } from 'yaml';
import { agentLabel } from '../../../src/engine/controls/command.ts';
import { seatsIn } from '../../../src/engine/state/queries.ts';
import type { IterationRecord, RunState } from '../../../src/engine/state/state.ts';
import type { Seat } from '../../../src/engine/vocabulary.ts';
import { vote } from '../../../src/reports/facts.ts';
import { oneLine, plain } from '../../../src/reports/plain.ts';
import { glyph, mark, tone } from '../../style/tone.ts';
import { sideBySide, wrap } from '../../style/width.ts';
import { findingLines } from '../findings.ts';

const NARROWEST_COLUMN = 22;
/** An author's message may be of any length; the turn's records hold all of it. */
const LONGEST_STATEMENT = 4000;

/** What every role said about an iteration, in as many columns as fit. */
export function positionColumns(state: RunState, record: IterationRecord, width: number): string[] {
  const seats = objectorsFirst(state, record);
  const separator = tone.faint(` ${glyph.box.vertical} `);
  const most = Math.max(1, Math.floor((width + 3) / (NARROWEST_COLUMN + 3)));
  const perRow = Math.ceil(seats.length / Math.ceil(seats.length / most));
  const columnWidth = Math.floor((width + 3) / perRow) - 3;
  const blocks = seats.map((seat) => positionLines(state, record, seat, columnWidth));

  const lines: string[] = [];
  while (blocks.length > 0) lines.push('', ...sideBySide(blocks.splice(0, perRow), columnWidth, separator));
  return lines;
}

/** The order in which to read an iteration: who objects, the other reviewers, the advisers, and the author's claims last. */
export function objectorsFirst(state: RunState, record: IterationRecord): Seat[] {
  const order = ({ role, part }: Seat): number => {
    if (part !== 'reviewer') return part === 'adviser' ? 2 : 3;
    return record.reviews.get(role)?.vote === 'fail' ? 0 : 1;
  };
  return seatsIn(state, record).sort((first, second) => order(first) - order(second));
}

export function positionLines(state: RunState, record: IterationRecord, seat: Seat, width: number): string[] {
  const turn = state.turns.findLast(
    (each) => each.role === seat.role && each.iteration === record.number && each.state === 'done',
  );
  const review = record.reviews.get(seat.role);
  const verdict = review?.vote ? `  ${mark(review.vote === 'pass')} ${vote(review)}` : '';
  const heading = wrap(
    `${tone.strong(seat.role)}${verdict}  ${tone.faint(oneLine(agentLabel(turn ?? seat)))}`,
    width,
  );
  const statement = (text: string): string[] => wrap(shortened(plain(text).trim()), width);

  // Text is an author's account of its work, or the position that a role was asked for.
  const words = typeof turn?.result === 'string' ? turn.result : review?.summary;
  const findings =
    review?.findings.flatMap((finding) => findingLines(finding, state.waivers.has(finding.id), width)) ?? [];
  if (words !== undefined) return [...heading, ...statement(words), ...findings];
  if (turn) return [...heading, ...statement(stringify(turn.result))];
  return [
    ...heading,
    ...wrap(
      review === null ? 'Gave no review; you went on without it.' : 'Has not spoken in this iteration.',
      width,
    ).map(tone.faint),
  ];
}

function shortened(text: string): string {
  return text.length > LONGEST_STATEMENT ? `${text.slice(0, LONGEST_STATEMENT)}…` : text;
}
