import { prose, repo } from 'enbanc';
import type { Finding, Task } from '../replies.ts';
import { placeOf } from '../rules/convergence.ts';
import { type Issue, severityOf } from '../rules/findings.ts';
import type { Lease, LeaseState } from '../rules/lease.ts';
import { nameOf } from '../rules/pairing.ts';
import type { Sprint } from '../sprint.ts';

/** The sections of the task list, each with the mark of its rows. */
export const SECTIONS = { Active: ' ', 'In Progress': '-', Review: 'R', Blocked: 'B', Done: 'x' } as const;
export type Section = keyof typeof SECTIONS;

const SECTION_OF: Record<LeaseState, Section> = {
  leased: 'In Progress',
  building: 'In Progress',
  orphaned: 'In Progress',
  requeued: 'In Progress',
  review: 'Review',
  failed: 'Blocked',
  escalated: 'Blocked',
  merged: 'Done',
};

export function sectionOf(lease: Lease | undefined): Section {
  return lease ? SECTION_OF[lease.state] : 'Active';
}

export function taskRow(task: Task, mark = ' ', more: Record<string, string | undefined> = {}): string {
  const fields = {
    Role: task.role,
    Files: task.files.join(', '),
    Depends: task.depends.join(', ') || 'none',
    Context: task.context,
    Accept: task.accept,
    Types: task.types,
    Priority: task.priority,
    ...more,
  };
  const lines = Object.entries(fields).flatMap(([name, value]) =>
    value ? `  ${name}: ${value.trim().replaceAll('\n', '\n    ')}` : [],
  );
  return [`- [${mark}] ${task.id}: ${prose.oneLine(task.title)}`, ...lines].join('\n');
}

/** The sprint's tasks with their waves and results: those of one section, or all. */
export function taskRows({ tasks, leases }: Sprint, section?: Section): string {
  const rows = tasks.flatMap(({ task, wave }) => {
    const lease = leases.get(task.id);
    if (section && sectionOf(lease) !== section) return [];
    return taskRow(task, SECTIONS[sectionOf(lease)], {
      Wave: String(wave),
      Result: lease && resultOf(lease),
    });
  });
  return rows.join('\n');
}

export function mergedRows({ tasks, leases }: Sprint): string {
  const merged = tasks
    .flatMap(({ task }) => leases.get(task.id) ?? [])
    .filter(({ mergeCommit }) => mergeCommit);
  return prose.bullets(merged.map((lease) => `${lease.task.id}: ${lease.task.title} (${resultOf(lease)})`));
}

export function findingRow(finding: Finding): string {
  const { confidence, summary, detail } = finding;
  return prose.oneLine(
    `[${confidence}] [${severityOf(finding)}] [${placeOf(finding)}] ${summary}${detail && `: ${detail}`}`,
  );
}

export function findingRows(findings: Finding[]): string {
  return prose.bullets(findings.map(findingRow));
}

/** Numbered, since the lead answers them by number. */
export function issueRows(issues: Issue[]): string {
  return issues
    .map((issue, index) => `${index + 1}. ${findingRow(issue)} (${issue.lanes.join(', ')})`)
    .join('\n');
}

export function keptWork({ id, reason, kept }: Sprint['unmerged'][number]): string {
  // A journal of version 1 names a ref in the user's repository.
  const recovery = kept.startsWith('refs/')
    ? `git restore --source=${kept} -- PATH`
    : repo.recoveryCommand({ commit: kept });
  return `Work on ${id} was set aside (${reason}). To get a file of it: ${recovery}`;
}

function resultOf({ builder, reviewer, mergeCommit, reason, kept }: Lease): string {
  if (mergeCommit && reviewer) {
    return `built by ${nameOf(builder)}, reviewed by ${nameOf(reviewer)}, commit ${mergeCommit.slice(0, 8)}`;
  }
  return reason && kept ? `${reason}; the work is kept in ${kept}` : reason;
}
