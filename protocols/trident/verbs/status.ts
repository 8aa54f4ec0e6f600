import { defineVerb, prose, z } from 'enbanc';
import { type Dashboard, dashboard, type TaskRow } from '../task/dashboard.ts';

export const statusVerb = defineVerb({
  summary: 'the tasks in .trident/',
  flags: z.object({ json: z.boolean().optional().describe('print JSON') }),
  async run(cli) {
    const board = dashboard(await cli.root());
    if (cli.flags.json) cli.printJson({ v: 1, ...board });
    else cli.print(describe(board));
    return 0;
  },
});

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
