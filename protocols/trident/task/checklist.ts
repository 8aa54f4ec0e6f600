import { type Candidate, prompts, prose } from 'enbanc';
import { bodyOf, bulletsIn, section } from './markdown.ts';
import type { Task } from './task.ts';
import { currentVersion, keyPoint, plannedFiles } from './version.ts';

const MOST_FILES = 100;

/** `tasks.md` as apply begins: a task for each planned file, one for the build and one for the tests. */
export function newChecklist(task: Task): string {
  const files = plannedFiles(currentVersion(task.design));
  return checklistFile(task, [
    ...files.map(({ path, change }) => `[ ] File: ${path} — ${change}`),
    '[ ] Verify: the build succeeds',
    '[ ] Verify: the tests pass',
  ]);
}

/** Ticks by what the snapshot and the checks show, never by the Generator's word. */
export function tickChecklist(task: Task, candidate: Candidate, wasRun: boolean): string {
  const items = tasksIn(task.checklist ?? '');
  const isAbout = (item: string, path: string): boolean =>
    `${item.replaceAll('`', '')} `.includes(`File: ${path} `);
  const planned = items
    .filter((item) => !item.includes('] Verify:'))
    .map((item) => (candidate.files.some(({ path }) => isAbout(item, path)) ? ticked(item, true) : item));
  const unplanned = candidate.files
    .filter(({ path }) => !items.some((item) => isAbout(item, path)))
    .map(({ path, status }) => `[x] File: ${path} — ${status}`);

  const isVerified = candidate.checks.length > 0 ? prompts.redChecks(candidate).length === 0 : wasRun;
  const verifications = items.filter((item) => item.includes('] Verify:'));
  return checklistFile(task, [
    ...[...planned, ...unplanned].slice(0, MOST_FILES),
    ...verifications.map((item) => ticked(item, isVerified)),
  ]);
}

export function tasksIn(checklist: string): string[] {
  return bulletsIn(bodyOf(checklist, 2, 'Tasks')).filter((item) => /^\[[ x]\]/i.test(item));
}

export function progressOf({ checklist }: Task): { ticked: number; total: number } {
  const items = tasksIn(checklist ?? '');
  return { ticked: items.filter((item) => !item.startsWith('[ ]')).length, total: items.length };
}

function checklistFile({ slug, design }: Task, items: string[]): string {
  const version = currentVersion(design);
  return section(
    1,
    `Implementation Tasks — ${slug}`,
    `Source: design v${version.number}`,
    section(2, 'Summary', prose.bullets([keyPoint(version, 'Fix') || design.title])),
    section(2, 'Design Reference', `generator.md, v${version.number} — ${version.title}`),
    section(2, 'Tasks', prose.bullets(items)),
  );
}

function ticked(item: string, isDone: boolean): string {
  return item.replace(/^\[.\]/, isDone ? '[x]' : '[ ]');
}
