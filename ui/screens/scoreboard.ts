import { formatDuration } from '../../src/engine/quantities.ts';
import { liveIterations, redChecks } from '../../src/engine/queries.ts';
import type { IterationRecord, RunState } from '../../src/engine/state.ts';
import type { Candidate, Finding } from '../../src/engine/vocabulary.ts';
import type { Size } from '../../src/host/screen.ts';
import type { Cockpit } from '../cockpit/cockpit.ts';
import { glyph, mark, tone } from '../style/tone.ts';
import { joinFitting, wrap } from '../style/width.ts';
import { gateResult, place, score } from '../text/facts.ts';
import { oneLine } from '../text/plain.ts';
import { comparison, decisionOf, scoreTable, shownIteration } from './scores.ts';

const FINDING_LINES = 3;
const HISTORY_LENGTH = 5;

export function scoreboardLines({ state }: Cockpit, { cols, rows }: Size): string[] {
  const width = cols - 1;
  const record = shownIteration(state);
  const isEarlier = record !== undefined && record.number !== state.iteration;
  const sections = [
    [
      ...(isEarlier ? [tone.faint(`from iteration ${record.number}`)] : []),
      ...scoreTable(state, record, width),
    ],
    record ? wrap(gateText(state, record), width).filter(Boolean) : [],
    record?.candidate?.checks.map(checkLine) ?? [],
    warningLines(state, record, width),
    findingsOf(record).flatMap((finding) => findingLines(finding, width).slice(0, FINDING_LINES)),
    history(state),
  ];
  const lines = sections
    .filter((section) => section.length > 0)
    .flatMap((section, index) => (index === 0 ? section : ['', ...section]));
  const fitted = lines.length > rows ? [...lines.slice(0, rows - 1), tone.faint('… v shows all')] : lines;
  return fitted.map((line) => ` ${line}`);
}

/** The scoreboard on one line. */
export function scoreStrip(state: RunState, width: number): string {
  const record = shownIteration(state);
  const decision = record && decisionOf(state, record);
  if (!record || !decision) return ` ${liveScores(record)}`;
  const pieces = [
    { text: record.number === state.iteration ? '' : tone.faint(`iteration ${record.number}:`), rank: 1 },
    { text: gateText(state, record), rank: 2 },
    ...decision.measures.map((measure) => ({ text: `${measure.name} ${comparison(measure)}`, rank: 0 })),
  ];
  return ` ${joinFitting(pieces, '  ', width - 1)}`;
}

/** Empty until the iteration's gate has been reached. */
export function gateText(state: RunState, record: IterationRecord): string {
  const decision = decisionOf(state, record);
  if (!decision) return '';
  const words = record.gate
    ? gateResult(record.gate)
    : `would ${decision.passed ? 'pass' : 'block'}: ${oneLine(decision.explanation)}`;
  return `${tone.strong('GATE')} ${((record.gate ?? decision).passed ? tone.good : tone.bad)(words)}`;
}

export function checkLine({
  command,
  passed,
  ending,
  durationMs,
  advisory,
}: Candidate['checks'][number]): string {
  const facts = [passed ? formatDuration(durationMs) : ending, ...(advisory ? ['advisory'] : [])];
  return `${mark(passed)} ${oneLine(command)} ${tone.faint(facts.join(', '))}`;
}

export function findingLines(finding: Finding, width: number): string[] {
  const sign = finding.blocking ? tone.bad(glyph.fail) : tone.faint(glyph.idle);
  const where = place(finding);
  return wrap(`${where && `${tone.accent(where)} `}${oneLine(finding.text, 2000)}`, width, `${sign} `);
}

export function warningLines(state: RunState, record: IterationRecord | undefined, width: number): string[] {
  const warnings = [...((record && decisionOf(state, record)?.warnings) ?? []), ...state.warnings];
  return warnings.flatMap((warning) => wrap(oneLine(warning), width, `${tone.attention(glyph.warning)} `));
}

function findingsOf(record: IterationRecord | undefined): Finding[] {
  const findings = [...(record?.reviews.values() ?? [])].flatMap((review) => review?.findings ?? []);
  return findings.sort((first, second) => Number(second.blocking) - Number(first.blocking));
}

function liveScores(record: IterationRecord | undefined): string {
  const red = (record?.candidate ? redChecks(record.candidate) : []).map(checkLine);
  const votes = [...(record?.reviews ?? [])].flatMap(([role, review]) =>
    review?.vote
      ? `${role} ${mark(review.vote === 'pass')} ${review.score === null ? '' : score(review.score)}`
      : [],
  );
  return [...red, ...votes].join('  ') || tone.faint('No scores yet.');
}

function history(state: RunState): string[] {
  const lines = liveIterations(state).flatMap(({ number, gate }) => {
    if (!gate) return [];
    const why = gate.override ? 'by override' : oneLine(gate.decision.explanation);
    return `${number} ${mark(gate.passed)} ${gate.decision.score === null ? '' : `${score(gate.decision.score)} `}${tone.faint(why)}`;
  });
  return lines.length > 0 ? [tone.strong('ITERATIONS'), ...lines.slice(-HISTORY_LENGTH)] : [];
}
