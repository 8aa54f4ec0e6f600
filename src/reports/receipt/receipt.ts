import { createHash } from 'node:crypto';
import { counted, formatDuration, listed } from '../../base/quantities.ts';
import { fenced } from '../../base/template.ts';
import { ledger } from '../../engine/findings/ledger.ts';
import { evidenceLines, proofStanding } from '../../engine/gate/evidence-lines.ts';
import type { Event } from '../../engine/journal/events.ts';
import { checksFolderOf } from '../../engine/plan.ts';
import { currentIteration, decisionOf, NO_CHECKS, pickLines } from '../../engine/state/queries.ts';
import type { RunState } from '../../engine/state/state.ts';
import type { Vitals } from '../../engine/state/status.ts';
import type { Candidate } from '../../engine/vocabulary.ts';
import { cost } from '../facts.ts';
import { plain } from '../plain.ts';
import { SCRIPTED_NOTICE } from '../plan.ts';
import { standing } from '../summary.ts';
import { taskCounts } from '../tasks.ts';
import { bullets, literal, section } from './markdown.ts';
import {
  actionsTable,
  checksTable,
  findingsTable,
  iterationsTable,
  rolesTable,
  scoresTable,
  supersededTable,
  tasksTable,
} from './tables.ts';

export interface ReceiptInput {
  state: RunState;
  events: Event[];
  vitals: Vitals | null;
  /** The last one, and how the files differ from it now: null if they could not be compared. */
  candidate: Candidate | null;
  changedSince: string[] | null;
}

const LONGEST_TASK = 4000;
const PROOF_LINES = 20;
const CAVEAT =
  '_This records what was run and who approved. It is no proof that the work does what was asked._';

/** A Markdown account of a run, for a pull request. */
export function receipt(input: ReceiptInput): string {
  const { state, events, vitals, candidate } = input;
  const blocks = [
    `## Enbanc receipt: ${standing(state, vitals)}`,
    driftNotice(input),
    state.plan.scripted ? SCRIPTED_NOTICE : '',
    approval(state),
    section('Task', task(state)),
    section('Run', bullets(facts(state, candidate))),
    section('Tasks', tasksTable(state)),
    section('Candidates', bullets(pickLines(state).map((line) => literal(line)))),
    section('Roles', rolesTable(state)),
    section('Checks', checks(state, candidate)),
    section(
      'Evidence',
      bullets(candidate ? evidenceLines(candidate).map((line) => literal(line)) : []),
      ...proofs(state),
    ),
    section('Iterations', iterationsTable(state)),
    section(`Scores in iteration ${candidate?.iteration}`, scoresTable(state, candidate)),
    section('Findings', findingsTable(state)),
    section('Reviews that were given again', supersededTable(state)),
    section('Changes to what the work is judged by', bullets(tampering(state, candidate))),
    section('Warnings', bullets(warnings(state))),
    section('Operator', actionsTable(events)),
    CAVEAT,
  ];
  return blocks.filter(Boolean).join('\n\n');
}

function driftNotice({ candidate, changedSince }: ReceiptInput): string {
  if (!candidate) return '';
  if (changedSince === null) {
    return '> **The files could not be compared with the judged tree.** Their folder or the snapshot is gone.';
  }
  if (changedSince.length === 0) return '';
  return `> **The files have changed since they were judged:** ${literal(listed(changedSince, 10))}. This receipt does not cover those changes.`;
}

function approval(state: RunState): string {
  if (state.plan.tasks) return `Each task had its own gate: ${taskCounts(state)}.`;
  const record = currentIteration(state);
  const gate = record?.gate;
  if (!record || !gate?.passed || !state.outcome) return 'No gate has passed this work.';
  const voters = (vote: string): string =>
    literal(
      [...record.reviews]
        .flatMap(([role, review]) => (review?.vote === vote ? role : []))
        .sort()
        .join(', ') || 'no judge',
    );
  const unchecked = state.plan.checks.length === 0 ? ` ${NO_CHECKS}` : '';
  const votes = `Approved by ${voters('pass')}; refused by ${voters('fail')}.${unchecked}`;
  if (!gate.override) return `The gate passed iteration ${record.number}. ${votes}`;
  const ruling = `The gate ${gate.decision.passed ? 'would have passed it too' : 'would have blocked it'}: ${literal(gate.decision.explanation)}.`;
  return `The operator passed iteration ${record.number} by override: ${literal(gate.override.reason.replace(/\.$/, ''))}. ${ruling} ${votes}`;
}

function task({ plan }: RunState): string {
  const rest = plan.task.length - LONGEST_TASK;
  return (
    fenced(plain(plan.task.slice(0, LONGEST_TASK)), 'text') +
    (rest > 0 ? `\n\nAnd ${rest} more characters.` : '')
  );
}

function facts(state: RunState, candidate: Candidate | null): string[] {
  const { id, plan, startedAt, updatedAt, workedMs } = state;
  const total = (side: 'added' | 'removed'): number =>
    candidate?.files.reduce((sum, file) => sum + (file[side] ?? 0), 0) ?? 0;
  const change = `${counted(candidate?.files.length ?? 0, 'file')} changed, +${total('added')} −${total('removed')}`;
  return [
    `Run \`${id}\`, protocol ${plan.protocol}, started ${startedAt.slice(0, 16).replace('T', ' ')} UTC`,
    ...Object.entries(state.sources).map(
      ([name, { files }]) =>
        `${literal(name)} is not built in. The SHA-256 of its code begins with \`${digestOf(files)}\``,
    ),
    ...(candidate
      ? [
          `Judged tree \`${candidate.tree}\` (${change}), from tree \`${(candidate.base ?? state.base)?.tree}\``,
        ]
      : []),
    ...(plan.worktree ? [`Branch \`${plan.worktree.branch}\``] : []),
    `${formatDuration(workedMs)} of work in ${formatDuration(updatedAt - Date.parse(startedAt))}; ${literal(cost(state))}`,
    ...(plan.fullAccess ? ['The agents ran with full access'] : []),
  ];
}

function checks({ plan }: RunState, candidate: Candidate | null): string {
  const folder = checksFolderOf(plan);
  const place = folder === '' ? 'the project’s root' : literal(folder);
  return candidate?.checks.length ? `Run in ${place}.\n\n${checksTable(candidate)}` : checksTable(candidate);
}

/** Each with the output that first came of it. */
function proofs(state: RunState): string[] {
  return ledger(state, state.iteration).flatMap(({ finding, proof }) => {
    if (!proof) return [];
    const { first, latest, command } = proof;
    const standing = [...new Set([first, latest])].map(proofStanding).join(', and ');
    const output = plain(`$ ${command}\n${first.output}`).trimEnd().split('\n');
    const shown = output.length > PROOF_LINES ? [...output.slice(0, PROOF_LINES), '…'] : output;
    return [
      literal(`The proof of ${finding.id}, by ${proof.role}: ${standing}`),
      fenced(shown.join('\n'), 'text'),
    ];
  });
}

function tampering({ allowed }: RunState, candidate: Candidate | null): string[] {
  return (candidate?.tampering ?? []).map(
    ({ id, path, summary }) =>
      `${literal(`${path}: ${summary}`)} (${allowed.has(id) ? 'allowed by the operator' : 'not allowed'})`,
  );
}

function warnings(state: RunState): string[] {
  const ofGates = state.iterations.flatMap(
    (record) =>
      decisionOf(state, record)?.warnings.map((warning) => `Iteration ${record.number}: ${warning}`) ?? [],
  );
  return [...state.warnings, ...ofGates].map((warning) => literal(warning));
}

/** For a protocol of one file, `sha256sum` gives the same. */
function digestOf(files: Record<string, string>): string {
  return createHash('sha256').update(Object.values(files).join('')).digest('hex').slice(0, 12);
}
