import { defineVerb, prose, z } from 'enbanc';
import { progressOf } from '../task/checklist.ts';
import { ARCHIVE, folderOf, foldersIn, inspectTask, slugsIn } from '../task/folder.ts';
import type { Status } from '../task/task.ts';
import { currentVersion, keyPoint } from '../task/version.ts';

interface TaskRow {
  slug: string;
  status: Status;
  version: number;
  task_type: string;
  ticked: number;
  total: number;
}

interface Dashboard {
  tasks: TaskRow[];
  archived: { slug: string; date: string; summary: string }[];
  damaged: { slug: string; error: string }[];
}

export const statusVerb = defineVerb({
  summary: 'list the tasks in .trident/',
  flags: z.object({ json: z.boolean().optional().describe('print JSON') }),
  async run(cli) {
    const board = dashboard(await cli.root());
    if (cli.flags.json) cli.printJson({ v: 1, ...board });
    else cli.print(describe(board));
    return 0;
  },
});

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

function describe({ tasks, archived, damaged }: Dashboard): string {
  const groups = {
    'In Progress': taskTable(tasks.filter(({ status }) => status !== 'done')),
    Completed: taskTable(tasks.filter(({ status }) => status === 'done')),
    Archived: prose.columns(
      archived.map(({ date, slug, summary }) => [date, slug, prose.plainLine(summary, 60)]),
    ),
    Damaged: damaged.map(({ error }) => error),
  };
  const shown = Object.entries(groups)
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => [title, ...lines].join('\n  '));
  return shown.join('\n\n') || 'No tasks yet. Start one with `enbanc trident new "your request"`.';
}

function taskTable(tasks: TaskRow[]): string[] {
  const rows = tasks.map(({ slug, status, version, task_type, ticked, total }) => [
    slug,
    status,
    `v${version}`,
    prose.plainLine(task_type, 20) || '-',
    total > 0 ? `${ticked}/${total}` : '-',
  ]);
  return rows.length > 0 ? prose.columns([['TASK', 'STATUS', 'VERSION', 'TYPE', 'TASKS'], ...rows]) : [];
}
