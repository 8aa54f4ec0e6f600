import { prose } from 'enbanc';
import { archiveReport } from '../reports.ts';
import { archiveTask, hasLessons, writeSkill } from '../task/archive.ts';
import { progressOf } from '../task/checklist.ts';
import { taskFor } from '../task/choose.ts';
import type { Task } from '../task/task.ts';
import { chooseSlug } from './choose-slug.ts';

interface ArchiveFlags {
  /** Undefined asks. */
  skill?: boolean;
  json?: boolean;
}

export async function archive(named: string | undefined, flags: ArchiveFlags): Promise<number> {
  requireOperator();
  const { root } = await requireRepository(process.cwd());
  const task = taskFor(
    'archive',
    root,
    named ?? (flags.json ? undefined : await chooseSlug('archive', root)),
  );
  // A live run would write the folder again.
  requireFreeCheckout(recordsHome(), root);

  const warnings = warningsAbout(task);
  const location = await archiveTask(root, task, new Date().toLocaleDateString('sv'));
  const report = archiveReport(task, location);
  const say = (text: string): unknown => flags.json || console.log(plain(text));
  say([...warnings.map((warning) => `warning: ${warning}`), report, ''].join('\n'));

  const skill = (await wantsSkill(task, flags)) ? writeSkill(root, task) : null;
  if (skill) say(`Wrote ${skill}. Later runs can choose it.`);
  else if (flags.skill) say('No skill was written: the Discriminator recorded nothing to make one from.');
  if (flags.json) console.log(jsonLine({ v: 1, slug: task.slug, location, warnings, report, skill }));
  return 0;
}

function warningsAbout(task: Task): string[] {
  if (task.design.status === 'ready') return [`${task.slug} was designed but never implemented.`];
  const { ticked, total } = progressOf(task);
  return ticked < total ? [`tasks.md has ${prose.counted(total - ticked, 'unticked task')}.`] : [];
}

async function wantsSkill(task: Task, { skill, json }: ArchiveFlags): Promise<boolean> {
  if (!hasLessons(task)) return false;
  return skill ?? (!json && confirm('Turn what was learned into a reusable skill?'));
}
