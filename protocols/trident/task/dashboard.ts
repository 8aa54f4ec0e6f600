import { progressOf } from './checklist.ts';
import { folderOf, foldersIn, inspectTask, slugsIn } from './folder.ts';
import { ARCHIVE } from './slug.ts';
import type { Status } from './task.ts';
import { currentVersion, keyPoint } from './version.ts';

export interface TaskRow {
  slug: string;
  status: Status;
  version: number;
  task_type: string;
  ticked: number;
  total: number;
}

export interface Dashboard {
  tasks: TaskRow[];
  archived: { slug: string; date: string; summary: string }[];
  damaged: { slug: string; error: string }[];
}

export function dashboard(root: string): Dashboard {
  const board: Dashboard = { tasks: [], archived: archivedTasks(root), damaged: [] };
  for (const slug of slugsIn(root)) {
    const inspected = inspectTask(folderOf(root, slug), slug);
    if (!inspected.task) {
      board.damaged.push({ slug, error: inspected.damage });
      continue;
    }
    const { design } = inspected.task;
    const version = Math.max(currentVersion(design).number, 1);
    board.tasks.push({
      slug,
      status: design.status,
      version,
      task_type: design.taskType,
      ...progressOf(inspected.task),
    });
  }
  return board;
}

function archivedTasks(root: string): Dashboard['archived'] {
  return foldersIn(folderOf(root, ARCHIVE)).map((name) => {
    const [, date = '', slug = name] = /^(\d{4}-\d\d-\d\d)-(.+)$/.exec(name) ?? [];
    const design = inspectTask(folderOf(root, ARCHIVE, name), slug).task?.design;
    return { slug, date, summary: design ? keyPoint(currentVersion(design), 'Fix') || design.title : '' };
  });
}
