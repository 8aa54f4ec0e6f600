import { stringify } from 'yaml';
import { formatDuration } from '../../../src/base/quantities.ts';
import { agentLabel } from '../../../src/engine/controls/command.ts';
import type { RunState, Turn } from '../../../src/engine/state/state.ts';
import type { RecordedReview } from '../../../src/engine/vocabulary.ts';
import { cost, score, vote } from '../../../src/reports/facts.ts';
import { oneLine, plain } from '../../../src/reports/plain.ts';
import { glyph, mark, tone } from '../../style/tone.ts';
import { exactly, paragraphs, wrap } from '../../style/width.ts';
import { findingLines } from '../findings.ts';

/** Longer lines of prose are hard to read. */
export const WIDEST_TEXT = 110;
const LONGEST_STATEMENT = 20_000;

/** What a role made of the work in one turn. `stops` are the first lines of its findings, of which one may be chosen. */
export function reasoning(
  state: RunState,
  turn: Turn,
  fullWidth: number,
  chosen: number | null,
): { lines: string[]; stops: number[] } {
  const width = Math.min(fullWidth, WIDEST_TEXT);
  const { review } = turn;
  const lines = paragraphs([heading(state, turn, width), review ? scoreLines(state, review, width) : []]);
  const stops: number[] = [];
  for (const [index, finding] of review?.findings.entries() ?? []) {
    const [first = '', ...rest] = findingLines(finding, state.waivers.has(finding.id), width - 2);
    stops.push(lines.length + 1);
    lines.push(
      '',
      `${index === chosen ? tone.accent(tone.strong(glyph.pointer)) : ' '} ${first}`,
      ...rest.map((line) => `  ${line}`),
    );
  }
  return { lines: paragraphs([lines, wrap(shortened(plain(statementOf(turn)).trim()), width)]), stops };
}

function heading(state: RunState, turn: Turn, width: number): string[] {
  const { review, ended, submission } = turn;
  const verdict = review?.vote ? `  ${mark(review.vote === 'pass')} ${vote(review)}` : '';
  const facts = [
    turn.job,
    state.submissions.get(submission ?? '')?.label,
    agentLabel({ agent: turn.agent, model: ended?.servedModel ?? turn.model }),
    ended && formatDuration(ended.elapsedMs),
    ended && !state.plan.scripted && cost({ turns: [turn] }),
  ];
  return [
    `${tone.strong(turn.role)}${verdict}`,
    ...wrap(oneLine(facts.filter(Boolean).join(' · ')), width).map(tone.faint),
  ];
}

function scoreLines({ plan }: RunState, { scores }: RecordedReview, width: number): string[] {
  const nameWidth = Math.min(width - 18, Math.max(0, ...Object.keys(scores).map(({ length }) => length)));
  return Object.entries(scores).map(([name, value]) => {
    const floor = plan.criteria.find((criterion) => criterion.name === name)?.floor ?? null;
    const isUnder = floor !== null && value < floor;
    const figure = isUnder
      ? tone.bad(`${score(value, floor)} ${glyph.fail} under ${score(floor)}`)
      : score(value);
    return `${exactly(oneLine(name), nameWidth)}  ${figure}`;
  });
}

function statementOf({ state, review, result, failure }: Turn): string {
  if (state === 'running') return 'At work. Its brief and its output so far are a key away.';
  if (failure)
    return [`No result (${failure.kind}): ${failure.message}`, '', ...failure.lastLines].join('\n');
  return review?.summary ?? (typeof result === 'string' ? result : stringify(result));
}

function shortened(text: string): string {
  return text.length > LONGEST_STATEMENT
    ? `${text.slice(0, LONGEST_STATEMENT)}… (the raw result has the rest)`
    : text;
}
