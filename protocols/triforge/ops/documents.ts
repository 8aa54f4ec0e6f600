import { type Candidate, prompts, prose } from 'enbanc';
import { stringify } from 'smol-toml';
import stateTemplate from '../prompts/state.md';
import type { SprintPlan } from '../replies.ts';
import { describeContradiction, isBlocking, type LaneReview, type Mode } from '../rules/convergence.ts';
import { tally } from '../rules/findings.ts';
import type { Lease } from '../rules/lease.ts';
import { nameOf } from '../rules/pairing.ts';
import { type Cycle, openIds, type Sprint } from '../sprint.ts';
import { findingRow, findingRows, SECTIONS, type Section, sectionOf, taskRows } from './rows.ts';

const MEMORY_HEADINGS = {
  decisions: 'Decisions',
  patterns: 'Patterns',
  gotchas: 'Gotchas',
  proposals: 'Interface proposals',
};
export type Memory = Partial<Record<keyof typeof MEMORY_HEADINGS, string[]>>;

export function tasksFile(sprint: Sprint): string {
  const sections = (Object.keys(SECTIONS) as Section[]).map((name) =>
    `## ${name}\n\n${taskRows(sprint, name)}`.trim(),
  );
  return ['# Tasks', ...sections, ...sprint.cycles.map(dispositions)].join('\n\n');
}

/** The lead's latest plan, for the operator. */
export function planDocument({ tasks, assumptions, contracts }: SprintPlan): string {
  const sections = tasks.map(({ id, title, role, files, depends, accept, context }) => {
    const facts = [
      `Role: ${role}`,
      `Files: ${files.join(', ')}`,
      `Depends on: ${depends.join(', ') || 'nothing'}`,
    ];
    return [
      `${id}: ${prose.oneLine(title)}`,
      `${prose.bullets([...facts, `Done when: ${accept}`])}\n\n${context}`,
    ];
  });
  const filled = [['Assumptions', prose.bullets(assumptions)], ...sections, ['Contracts', contracts]].flatMap(
    ([title, text]) => (text ? `## ${title}\n\n${text.trim()}` : []),
  );
  return ['# Plan', ...filled].join('\n\n');
}

export function stateFile(sprint: Sprint): string {
  const { run, settings, tasks, cycles } = sprint;
  const leases = leasesOf(sprint);
  const sections = tasks.map(({ task }) => sectionOf(sprint.leases.get(task.id)));
  const states = leases.map(({ state }) => state);
  const last = cycles.at(-1);
  return prompts.fill(stateTemplate, {
    phase: sprint.phase,
    id: run.id,
    goal: run.task.split('\n', 1)[0],
    mode: settings.mode,
    branch: sprint.branches.integration.branch,
    tasks: countsOf(sections, Object.keys(SECTIONS)),
    open: openIds(sprint).join(', '),
    states: countsOf(states, [...new Set(states)]),
    live: leases
      .filter(({ state }) => state !== 'merged')
      .map((lease) => ({ ...lease, builder: nameOf(lease.builder) })),
    cycle: last && {
      number: cycles.length,
      ...tally(last.issues),
      gaps: last.lanes.filter(({ gap }) => gap).length,
    },
    isOver: sprint.phase === 'complete',
  });
}

export function stamped(state: string, at: Date, occasion = ''): string {
  return `${state.trim()}\n\nWritten ${at.toISOString()}${occasion && `, ${occasion}`}.`;
}

export function ledgerFile(sprint: Sprint): string {
  const tables = leasesOf(sprint).map((lease) => [
    lease.task.id,
    {
      task_id: lease.task.id,
      role: lease.task.role,
      builder_cli: lease.builder.agent,
      builder_model: lease.builder.model ?? '',
      state: lease.state,
      worktree: lease.worktree?.root ?? '',
      branch: lease.worktree?.branch ?? lease.kept ?? '',
      pinned_reviewer: lease.reviewer ? nameOf(lease.reviewer) : '',
      previous_builder: lease.previousBuilder ? nameOf(lease.previousBuilder) : '',
      merge_commit: lease.mergeCommit ?? '',
      reason: lease.reason,
      requeue_count: lease.requeues,
      review_cycle: lease.cycle,
      risk: lease.risk,
    },
  ]);
  return stringify({ lease: Object.fromEntries(tables) });
}

export function laneFile({ summary, findings, gap }: LaneReview, { commit }: Candidate, mode: Mode): string {
  const isRefused = findings.some((finding) => isBlocking(finding, mode));
  return [
    `## Review: snapshot ${commit.slice(0, 12)}`,
    `### Status: ${isRefused ? 'CHANGES_REQUESTED' : 'APPROVED'}`,
    summary,
    '### Issues',
    findingRows(findings) || 'None.',
    `Coverage: ${gap === null ? 'complete' : `partial — ${gap.replace(/^partial\W*/i, '')}`}`,
  ].join('\n\n');
}

/** Adds each line that is not there yet at the top of its section, and leaves all else as it is. */
export function memoryWith(text: string, memory: Memory): string {
  let result = text || '# Memory';
  for (const [name, heading] of Object.entries(MEMORY_HEADINGS)) {
    const pattern = new RegExp(`^## ${heading}[ \\t]*$`, 'im');
    if (!pattern.test(result)) result += `\n\n## ${heading}`;
    const rows = (memory[name as keyof Memory] ?? []).map((line) => prose.bullets([line]));
    const fresh = rows.filter((row) => !result.split('\n').includes(row));
    result = result.replace(pattern, (line) => [line, ...fresh].join('\n'));
  }
  return result;
}

/** A finding that the lead has not answered counts as deferred. */
export function dispositionOf({ dispositions: given }: Cycle, index: number): string {
  const entry = given.find(({ finding }) => finding === index + 1);
  return entry ? [entry.disposition, entry.reason].filter(Boolean).join(': ') : 'deferred';
}

function dispositions(cycle: Cycle, place: number): string {
  const rows = [
    ...cycle.issues.map(
      (issue, index) => `${findingRow(issue)} (${issue.lanes.join(', ')}) — ${dispositionOf(cycle, index)}`,
    ),
    ...cycle.contradictions.map(describeContradiction),
  ];
  return `## Review dispositions — Cycle ${place + 1}\n\n${prose.bullets(rows) || 'No findings.'}`;
}

function leasesOf({ tasks, leases }: Sprint): Lease[] {
  return tasks.flatMap(({ task }) => leases.get(task.id) ?? []);
}

function countsOf(values: string[], names: string[]): string {
  return names.map((name) => `${name} ${values.filter((value) => value === name).length}`).join(', ');
}
