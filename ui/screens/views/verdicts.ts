import type { RunState } from '../../../src/engine/state.ts';
import type { Candidate } from '../../../src/engine/vocabulary.ts';
import { tone } from '../../style/tone.ts';
import { wrap } from '../../style/width.ts';
import { plain } from '../../text/plain.ts';
import { ledgerLines } from '../findings.ts';
import { checkLine, gateText, warningLines } from '../scoreboard.ts';
import { scoreTable } from '../scores.ts';
import type { ViewPage } from './content.ts';
import { objectorsFirst, positionLines } from './positions.ts';

/** Longer lines of prose are hard to read. */
const WIDEST_TEXT = 110;

/** Why an iteration's gate decided as it did. */
export function verdictsPage(state: RunState, iteration: number, fullWidth: number): ViewPage {
  const record = state.iterations[iteration - 1];
  if (!record) return { title: 'Verdicts', lines: warningLines(state, record, fullWidth) };
  const width = Math.min(fullWidth, WIDEST_TEXT);
  const seats = objectorsFirst(state, record);
  const checks = record.candidate?.checks ?? [];
  const sections = [
    [
      ...wrap(gateText(state, record) || 'The gate has not been reached.', width),
      ...checks.map((check) => checkLine(check, width)),
      ...warningLines(state, record, width),
    ],
    scoreTable(state, record, width),
    ...seats.map((seat) => positionLines(state, record, seat, width)),
    ledgerLines(state, record, width),
    ...checks.filter(({ passed }) => !passed).map((check) => checkOutput(check, fullWidth)),
  ];
  return {
    title: `Verdicts · iteration ${iteration}${record.label ? `, ${record.label.name}` : ''}${record.abandoned ? ' (abandoned)' : ''}`,
    lines: sections
      .filter((section) => section.length > 0)
      .flatMap((section, index) => (index === 0 ? section : ['', ...section])),
  };
}

function checkOutput(check: Candidate['checks'][number], width: number): string[] {
  return [
    checkLine(check, width),
    ...wrap(plain(check.output), width),
    ...wrap(`Whole output: ${check.log}`, width).map(tone.faint),
  ];
}
