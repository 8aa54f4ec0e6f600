import { counted, formatDuration } from '../../src/base/quantities.ts';
import { evidenceLines } from '../../src/engine/gate/evidence-lines.ts';
import { guardAt } from '../../src/engine/gate/guards.ts';
import {
  decisionOf,
  judgedIterations,
  liveIterations,
  redChecks,
  warningsOf,
} from '../../src/engine/state/queries.ts';
import type { IterationRecord, RunState } from '../../src/engine/state/state.ts';
import type { Candidate } from '../../src/engine/vocabulary.ts';
import type { Size } from '../../src/host/screen.ts';
import { gateVerb, nameOf, score } from '../../src/reports/facts.ts';
import { oneLine } from '../../src/reports/plain.ts';
import type { Cockpit } from '../cockpit/cockpit.ts';
import { glyph, mark, type Tone, tone } from '../style/tone.ts';
import { clip, joinFitting, paragraphs, spread, widthOf, wrap } from '../style/width.ts';
import { countText } from './board.ts';
import { ledgerLines } from './findings.ts';
import { comparison, countTexts, scoreTable, shownIteration } from './scores.ts';

const HISTORY_LENGTH = 5;

export function scoreboardLines({ state, keymap }: Cockpit, { cols, rows }: Size): string[] {
  const width = cols - 2;
  const record = shownIteration(state);
  const isEarlier = state.plan.board !== 'own' && record !== undefined && record.number !== state.iteration;
  const sections = [
    [...(isEarlier ? [tone.faint(`from ${nameOf(record)}`)] : []), ...scoreTable(state, record, width)],
    record ? gateLines(state, record, width) : [],
    record?.candidate ? checkLines(record.candidate, width) : [],
    warningLines(state, record, width),
    record ? ledgerLines(state, record, width) : [],
    splitVotes(state, width),
    history(state),
  ];
  const lines = paragraphs(sections);
  const fitted =
    lines.length > rows
      ? [...lines.slice(0, rows - 1), tone.faint(`… ${keymap.label('verdicts')} shows all`)]
      : lines;
  return fitted.map((line) => ` ${clip(line, width)}`);
}

/** The scoreboard on one line. */
export function scoreStrip(state: RunState, width: number): string {
  const record = shownIteration(state);
  const decision = record && decisionOf(state, record);
  const counts = (state.board?.counts.map(countText) ?? countTexts(decision)).map((text, index) => ({
    text,
    rank: 1 - index / 100,
  }));
  if (!record || !decision || (state.board && record.number !== state.iteration)) {
    const live = state.board ? joinFitting(counts, '  ', width - 2) : liveScores(record, width);
    return ` ${spread(live, warningCount(state, record), width - 2)}`;
  }
  const pieces = [
    { text: record.number === state.iteration ? '' : tone.faint(`${nameOf(record)}:`), rank: 1 },
    { text: gateText(state, record), rank: 2 },
    ...counts.filter(({ text }) => !decision.explanation.includes(text)),
    ...decision.measures
      .filter(({ value }) => !decision.explanation.includes(score(value)))
      .map((measure) => ({ text: `${measure.name} ${comparison(measure)}`, rank: 0 })),
  ];
  const warnings = warningCount(state, record);
  return ` ${spread(joinFitting(pieces, '  ', width - widthOf(warnings) - 3), warnings, width - 2)}`;
}

/** Empty until the iteration's gate has been reached. */
export function gateText(state: RunState, record: IterationRecord): string {
  const gate = gateWords(state, record);
  return gate ? `${tone.strong('GATE')} ${gate.color(`${gate.verb}: ${gate.why}`)}` : '';
}

/** In a narrow column each clause gets a line, so that no comparison is torn apart. */
function gateLines(state: RunState, record: IterationRecord, width: number): string[] {
  const gate = gateWords(state, record);
  if (!gate) return [];
  const clauses = gate.why.split('; ').flatMap((clause) => wrap(gate.color(clause), width));
  // A score table says once for all where it is from. A protocol's own board is of the present.
  const isEarlier = state.plan.board === 'own' && record.number !== state.iteration;
  const when = isEarlier ? tone.faint(` in ${oneLine(nameOf(record))}`) : '';
  return [`${tone.strong('GATE')} ${gate.color(gate.verb)}${when}`, ...clauses];
}

function gateWords(
  state: RunState,
  record: IterationRecord,
): { verb: string; why: string; color: Tone } | null {
  const decision = decisionOf(state, record);
  if (!decision) return null;
  const guard = record.number === state.gate?.iteration ? guardAt(state) : null;
  if (guard) return { verb: 'held for you', why: oneLine(guard.explanation), color: tone.attention };
  const { passed, override } = record.gate ?? { passed: decision.passed, override: null };
  const verb = record.gate ? gateVerb(record.gate) : `would ${passed ? 'pass' : 'block'}`;
  return {
    verb,
    why: oneLine(override?.reason ?? decision.explanation),
    color: passed ? tone.good : tone.bad,
  };
}

/** A candidate's checks, and under them what the runs of its tests showed. */
export function checkLines(candidate: Candidate, width: number): string[] {
  return [
    ...candidate.checks.map((check) => checkLine(check, width)),
    ...evidenceLines(candidate).flatMap((line) => wrap(tone.faint(line), width, '  ')),
  ];
}

export function checkLine(check: Candidate['checks'][number], width: number): string {
  const { command, passed, ending, durationMs, advisory } = check;
  const facts = [passed ? formatDuration(durationMs) : ending, ...(advisory ? ['advisory'] : [])].join(', ');
  return `${mark(passed)} ${clip(oneLine(command), width - facts.length - 3)} ${tone.faint(facts)}`;
}

export function warningLines(state: RunState, record: IterationRecord | undefined, width: number): string[] {
  const tampering = (record?.candidate?.tampering ?? []).map(
    ({ id, path, summary }) => `${path}: ${summary}${state.allowed.has(id) ? ' (allowed)' : ''}`,
  );
  const lead = `${tone.attention(glyph.warning)} `;
  return [...tampering, ...warningsOf(state, record)].flatMap((warning) =>
    wrap(oneLine(warning), width, lead),
  );
}

function warningCount(state: RunState, record: IterationRecord | undefined): string {
  const count = warningsOf(state, record).length + (record?.candidate?.tampering.length ?? 0);
  return count === 0 ? '' : tone.attention(`${glyph.warning} ${counted(count, 'warning')}`);
}

function liveScores(record: IterationRecord | undefined, width: number): string {
  const red = (record?.candidate ? redChecks(record.candidate) : []).map((check) =>
    checkLine(check, width / 2),
  );
  const votes = [...(record?.reviews ?? [])].flatMap(([role, review]) =>
    review?.vote
      ? `${role} ${mark(review.vote === 'pass')} ${review.score === null ? '' : score(review.score)}`
      : [],
  );
  return [...red, ...votes].join('  ') || tone.faint('No scores yet.');
}

/** Where the table has no dissent figure, each iteration in which the reviewers voted against each other. */
function splitVotes(state: RunState, width: number): string[] {
  if (state.plan.board === 'judges') return [];
  const lines = liveIterations(state).flatMap(({ number, label, reviews }) => {
    const voters = (vote: string): string =>
      [...reviews].flatMap(([role, review]) => (review?.vote === vote ? role : [])).join(', ');
    const [pass, fail] = [voters('pass'), voters('fail')];
    return pass && fail ? [wrap(`${fail} against ${pass}`, width, `${label?.short ?? number} `)] : [];
  });
  return lines.length > 0 ? [tone.strong('DISSENT'), ...lines.slice(-HISTORY_LENGTH).flat()] : [];
}

function history(state: RunState): string[] {
  const lines = judgedIterations(state).map(({ number, label, gate }) => {
    const why = gate.override ? 'by override' : oneLine(gate.decision.explanation);
    return `${label?.short ?? number} ${mark(gate.passed)} ${gate.decision.score === null ? '' : `${score(gate.decision.score)} `}${tone.faint(why)}`;
  });
  return lines.length > 0 ? [tone.strong('ITERATIONS'), ...lines.slice(-HISTORY_LENGTH)] : [];
}
