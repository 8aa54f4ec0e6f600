import { formatDuration } from '../../base/quantities.ts';
import { ledger, placeOf } from '../../engine/findings/ledger.ts';
import type { Event } from '../../engine/journal/events.ts';
import { redChecks, reviewsOfPart, seatOf } from '../../engine/state/queries.ts';
import type { IterationRecord, RunState, Turn, Waiver } from '../../engine/state/state.ts';
import { taskState } from '../../engine/state/tasks.ts';
import type { Candidate } from '../../engine/vocabulary.ts';
import { cost, gateResult, score, vote } from '../facts.ts';
import { operatorAction } from '../progress.ts';
import { taskStanding } from '../tasks.ts';
import { literal, table } from './markdown.ts';

/** A row for each agent and model that played a role, so that a swap shows. */
export function rolesTable({ seats, turns }: RunState): string {
  const ended = turns.filter(({ state }) => state !== 'running');
  // Each task has seats of its own, which count for their role.
  const roleOf = new Map(seats.map(({ role, like = role, task }) => [role, task ? like : role]));
  const rows = [...new Set(roleOf.values())].flatMap((role) => {
    const own = ended.filter((turn) => roleOf.get(turn.role) === role);
    return [...new Set(own.map(playerOf))].map((player) => {
      const played = own.filter((turn) => playerOf(turn) === player);
      const time = formatDuration(played.reduce((sum, turn) => sum + (turn.ended?.elapsedMs ?? 0), 0));
      const usage = `${tokens(played, 'inputTokens')} / ${tokens(played, 'outputTokens')}`;
      return [role, player, String(played.length), time, usage, cost({ turns: played }).replace('cost ', '')];
    });
  });
  return literalTable(['Role', 'Agent and model', 'Turns', 'Time', 'Tokens in / out', 'Cost'], rows);
}

export function tasksTable(state: RunState): string {
  const rows = [...state.tasks.values()].map((task) => {
    const { key = '', checks = [] } = task.submissions.at(-1) ?? {};
    const votes = reviewsOfPart(state, key).flatMap(([role, review]) =>
      review.vote ? `${seatOf(state, role).like ?? role} ${vote(review)}` : [],
    );
    return [
      task.id,
      task.text,
      taskState(state, task),
      taskStanding(state, task),
      checks.length > 0 ? checksCell({ checks }) : '',
      votes.sort().join(', '),
    ];
  });
  return literalTable(['Id', 'Task', 'State', 'Result', 'Checks', 'Last votes'], rows);
}

export function checksTable(candidate: Candidate | null): string {
  if (!candidate) return '';
  const rows = candidate.checks.map(({ command, passed, ending, advisory, durationMs }) => [
    command,
    `${passed ? 'green' : `red (${ending})`}${advisory ? ', advisory' : ''}`,
    formatDuration(durationMs),
  ]);
  return literalTable(['Command', 'Result', 'Time'], rows) || 'None were run.';
}

export function iterationsTable(state: RunState): string {
  const judges = judgesOf(state);
  const records = state.iterations.filter(({ candidate }) => candidate);
  const measures = [
    ...new Set(records.flatMap(({ gate }) => gate?.decision.measures.map(({ name }) => name) ?? [])),
  ];
  const rows = records.map((record) => [
    `${record.number}${record.label ? `: ${record.label.name}` : ''}${record.abandoned ? ' (abandoned)' : ''}`,
    record.candidate?.commit.slice(0, 12) ?? '',
    checksCell(record.candidate),
    ...judges.map((role) => voteCell(record, role)),
    ...measures.map((name) =>
      scoreCell(record.gate?.decision.measures.find((measure) => measure.name === name)?.value),
    ),
    record.gate ? gateResult(record.gate) : 'not decided',
  ]);
  return literalTable(['Iteration', 'Snapshot', 'Checks', ...judges, ...measures, 'Gate'], rows);
}

export function scoresTable(state: RunState, candidate: Candidate | null): string {
  const reviews = candidate && state.iterations[candidate.iteration - 1]?.reviews;
  const judges = judgesOf(state).filter((role) => reviews?.get(role));
  const rows = state.plan.criteria.map(({ name, floor }) => [
    name,
    ...judges.map((role) => scoreCell(reviews?.get(role)?.scores[name])),
    scoreCell(floor ?? undefined),
  ]);
  return judges.length === 0 ? '' : literalTable(['Criterion', ...judges, 'Floor'], rows);
}

/** Reviews that a retry, a waiver or changed files replaced. A rewind's are in the table of iterations. */
export function supersededTable({ turns, iterations }: RunState): string {
  const rows = turns.flatMap(({ iteration, role, review, submission }) => {
    if (submission || !review?.vote || iterations[iteration - 1]?.reviews.get(role) === review) return [];
    const blocking = review.findings.filter((finding) => finding.blocking).map(({ text }) => text);
    return [[String(iteration), role, vote(review), [review.summary, ...blocking].join(' ')]];
  });
  return literalTable(['Iteration', 'Judge', 'Vote', 'Said'], rows);
}

export function findingsTable(state: RunState): string {
  const rows = ledger(state, state.iteration).map(({ finding, status, raisedBy, first, last }) => [
    finding.id,
    status === 'waived' ? waiverText(state.waivers.get(finding.id)) : status,
    `${placeOf(finding)}${finding.unverified ? ` (unverified: ${finding.unverified})` : ''}`,
    `${finding.blocking ? 'Blocking: ' : ''}${finding.text}`,
    `${raisedBy.join(', ')} in ${first === last ? first : `${first} to ${last}`}`.trim(),
  ]);
  return literalTable(['Id', 'Status', 'Where', 'Finding', 'Raised'], rows);
}

function waiverText(waiver: Waiver | undefined): string {
  if (!waiver) return 'waived: allowed at the gate';
  return `${waiver.isFalse ? 'waived as untrue' : 'waived'}: ${waiver.reason}`;
}

export function actionsTable(events: Event[]): string {
  const questions = new Map(
    events.flatMap((event) => (event.type === 'question.asked' ? [[event.id, event.text]] : [])),
  );
  const rows = events.flatMap((event) => {
    const answers =
      event.type === 'question.answered'
        ? [
            `answered "${questions.get(event.id)}" with ${[event.choice, event.text].filter(Boolean).join(': ')}`,
          ]
        : [];
    return [...answers, ...operatorAction(event)].map((action) => [
      event.at.slice(0, 19).replace('T', ' '),
      action,
    ]);
  });
  return literalTable(['Time (UTC)', 'Action'], rows) || 'Did not step in.';
}

/** Every cell is escaped here, so that none can be forgotten. Nothing, without rows. */
function literalTable(headings: string[], rows: string[][]): string {
  const escaped = (cells: string[]): string[] => cells.map((cell) => literal(cell, 800));
  return rows.length === 0 ? '' : table(escaped(headings), rows.map(escaped));
}

function playerOf({ agent, model, ended }: Turn): string {
  const served = ended?.servedModel;
  if (!served) return `${agent}, ${model ? `asked for ${model}` : 'model not reported'}`;
  return `${agent}, ${served}${model && model !== served ? ` (asked for ${model})` : ''}`;
}

function tokens(turns: Turn[], direction: 'inputTokens' | 'outputTokens'): string {
  const known = turns.flatMap((turn) => turn.ended?.usage[direction] ?? []);
  if (known.length === 0) return 'unknown';
  const total = known.reduce((sum, count) => sum + count, 0);
  return known.length < turns.length ? `${total} + unknown` : String(total);
}

/** A seat that only reviewed work on the side has no say at a gate. */
function judgesOf({ seats, lastTurns }: RunState): string[] {
  const judges = seats.filter(({ part, pooled }) => part === 'reviewer' && !pooled);
  return judges.filter(({ role, like }) => !like || !lastTurns.get(role)?.submission).map(({ role }) => role);
}

function checksCell(candidate: Pick<Candidate, 'checks'> | null): string {
  if (!candidate?.checks.length) return 'none';
  if (redChecks(candidate).length > 0) return 'red';
  return candidate.checks.every(({ passed }) => passed) ? 'green' : 'red, advisory';
}

function voteCell({ reviews }: IterationRecord, role: string): string {
  const review = reviews.get(role);
  if (review === null) return 'no review';
  return review ? vote(review) : '';
}

function scoreCell(value: number | undefined): string {
  return value === undefined ? '' : score(value);
}
