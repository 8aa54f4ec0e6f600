import type { RunState } from '../../../src/engine/state/state.ts';
import type { Candidate } from '../../../src/engine/vocabulary.ts';
import { plain } from '../../../src/reports/plain.ts';
import { tone } from '../../style/tone.ts';
import { paragraphs, wrap } from '../../style/width.ts';
import { ledgerLines, proofOutputs } from '../findings.ts';
import { checkLine, checkLines, gateText, warningLines } from '../scoreboard.ts';
import { scoreTable } from '../scores.ts';
import { objectorsFirst, positionLines } from './positions.ts';
import { WIDEST_TEXT } from './reasoning.ts';

/** Why an iteration's gate decided as it did. */
export function overviewLines(state: RunState, iteration: number, fullWidth: number): string[] {
  const record = state.iterations[iteration - 1];
  if (!record) return warningLines(state, record, fullWidth);
  const width = Math.min(fullWidth, WIDEST_TEXT);
  const seats = objectorsFirst(state, record).filter(
    ({ role }) =>
      record.reviews.has(role) ||
      state.turns.some((turn) => turn.role === role && turn.iteration === iteration),
  );
  const checks = record.candidate?.checks ?? [];
  const sections = [
    [
      ...wrap(gateText(state, record) || 'The gate has not been reached.', width),
      ...(record.candidate ? checkLines(record.candidate, width) : []),
      ...warningLines(state, record, width),
    ],
    scoreTable(state, record, width),
    ...seats.map((seat) => positionLines(state, record, seat, width)),
    ledgerLines(state, record, width),
    ...proofOutputs(state, record, fullWidth),
    ...checks.filter(({ passed }) => !passed).map((check) => checkOutput(check, fullWidth)),
  ];
  return paragraphs(sections);
}

function checkOutput(check: Candidate['checks'][number], width: number): string[] {
  return [
    checkLine(check, width),
    ...wrap(plain(check.output), width),
    ...wrap(`Whole output: ${check.log}`, width).map(tone.faint),
  ];
}
