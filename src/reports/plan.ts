import { counted, formatDuration, formatUsd } from '../base/quantities.ts';
import { agentLabel } from '../engine/controls/command.ts';
import { type Caps, type Plan, workFolder } from '../engine/plan.ts';
import type { Seat } from '../engine/vocabulary.ts';
import { gateNotices, gateWarnings } from '../host/command-gate/disclosure.ts';
import { describeSeat } from '../host/roster.ts';
import { sandboxNotices } from '../host/sandbox/disclosure.ts';
import { columns } from './columns.ts';
import { oneLine, plain } from './plain.ts';
import { plannedTaskLines } from './tasks.ts';

export const SCRIPTED_NOTICE =
  'The demo’s agents are scripts, not models. Their edits, probes and scores are real.';
export const NO_CHECKS_NOTICE = 'none, so only the judges decide';

/** What a run will do, for a log or a dry run. */
export function planLines(plan: Plan): string[] {
  return [
    ...(plan.scripted ? [SCRIPTED_NOTICE] : []),
    `task: ${oneLine(plan.task)}`,
    ...plannedTaskLines(plan.tasks ?? []).map((line) => `  ${line}`),
    `folder: ${workFolder(plan)}`,
    ...columns(rosterRows(plan)),
    `checks: ${plan.checks.join('; ') || `${NO_CHECKS_NOTICE}. Add one with --check.`}`,
    `limits: ${capsText(plan.caps, plan)}`,
    `shell: ${gateNotices(plan).join('; ')}`,
    `sandbox: ${plain(sandboxNotices(plan).join('; '))}`,
    ...(plan.commits === null ? [] : [`git: ${plan.commits}`]),
    ...plan.notices.map((notice) => `note: ${notice}`),
    ...[...plan.warnings, ...gateWarnings(plan)].map((warning) => `warning: ${plain(warning)}`),
  ];
}

/** Who plays each role, who sees the code, and what each may do. The first row is the heading. */
export function rosterRows(plan: Plan): string[][] {
  const row = (label: string, seat: Seat): string[] => {
    const { vendor, powers } = describeSeat(plan, seat);
    const seenBy = vendor ?? (plan.scripted ? 'nobody' : 'unknown');
    const skills = seat.skills.length > 0 ? `; skills: ${seat.skills.join(', ')}` : '';
    return [label, ...[agentLabel(seat), seenBy, powers + skills].map((cell) => oneLine(cell))];
  };
  const rows = plan.seats.flatMap((seat) => [
    row(seat.role, seat),
    // A fallback sends the code to its provider too.
    ...seat.fallback.map((player) => row('  fallback', { ...seat, ...player })),
    ...(seat.alternates ?? []).map((player) => row('  or', { ...seat, ...player })),
  ]);
  return [['role', 'agent', 'code goes to', 'may use'], ...rows];
}

export function gitNotice(inWorktree: boolean): string {
  return inWorktree
    ? 'The run gets a folder and a branch of its own, and its result is committed there.'
    : 'The work stays uncommitted in this folder. Judges get copies.';
}

export function capsText(
  { maxIterations, budgetUsd, totalMs }: Caps,
  { ownCaps, tasks, called = {} }: Pick<Plan, 'ownCaps' | 'tasks' | 'called'> = {},
): string {
  const budget = budgetUsd === null ? 'no budget' : `budget ${formatUsd(budgetUsd)}`;
  const time = totalMs === null ? 'no time limit' : `time limit ${formatDuration(totalMs)}`;
  const each = tasks && Object.values(called)[0]?.maxRounds;
  return `${each ? `${counted(each, 'iteration')} for each task` : iterationsText(maxIterations, ownCaps)}, ${budget}, ${time}`;
}

function iterationsText(cap: number | null, ownCaps: Plan['ownCaps']): string {
  if (cap !== null) return counted(cap, 'iteration');
  if (!ownCaps) return 'as many iterations as the protocol asks for';
  return ownCaps.asked === null
    ? 'the protocol’s own caps'
    : `the protocol’s own caps, at ${counted(ownCaps.asked, 'iteration')}`;
}

/** What the judges score by, and the least that each criterion must reach. */
export function scoringLines({ scoring, criteria, scale }: Plan): string[] {
  const floors = criteria.map(({ name, floor }) => oneLine(floor === null ? name : `${name} ${floor}`));
  const lead = criteria.some(({ floor }) => floor !== null) ? 'at least: ' : '';
  const outOf = scale === 1 ? '' : ` (out of ${scale})`;
  return [
    ...(scoring ? [oneLine(scoring)] : []),
    ...(floors.length > 0 ? [lead + floors.join(', ') + outOf] : []),
  ];
}
