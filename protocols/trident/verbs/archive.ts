import { type Cli, defineVerb, prose, z } from 'enbanc';
import { today } from '../iteration.ts';
import { archiveReport } from '../reports.ts';
import { archiveTask, hasLessons, writeSkill } from '../task/archive.ts';
import { progressOf } from '../task/checklist.ts';
import { taskFor } from '../task/choose.ts';
import type { Task } from '../task/task.ts';
import { chooseSlug } from './choose-slug.ts';

const flagsSchema = z.object({
  skill: z
    .boolean()
    .optional()
    .describe('turn what was learned into a skill, without asking')
    .meta({ negation: 'make no skill, and do not ask' }),
  json: z.boolean().optional().describe('print JSON'),
});

export const archiveVerb = defineVerb({
  summary: 'put a finished task away',
  arguments: '[slug]',
  flags: flagsSchema,
  async run(cli) {
    const { json } = cli.flags;
    cli.requireOperator();
    const root = await cli.root();
    const task = taskFor(
      'archive',
      root,
      cli.args[0] ?? (json ? undefined : await chooseSlug(cli, 'archive')),
    );
    // A live run would write the folder again.
    cli.requireFreeCheckout(root);

    const warnings = warningsAbout(task);
    const location = await archiveTask(root, task, today());
    const report = archiveReport(task, location);
    const say = (text: string): unknown => json || cli.print(text);
    say([...warnings.map((warning) => `warning: ${warning}`), report, ''].join('\n'));

    const skill = (await wantsSkill(cli, task)) ? writeSkill(root, task) : null;
    if (skill) say(`Wrote ${skill}. Later runs can choose it.`);
    else if (cli.flags.skill)
      say('No skill was written: the Discriminator recorded nothing to make one from.');
    if (json) cli.printJson({ v: 1, slug: task.slug, location, warnings, report, skill });
    return 0;
  },
});

function warningsAbout(task: Task): string[] {
  if (task.design.status === 'ready') return [`${task.slug} was designed but never implemented.`];
  const { ticked, total } = progressOf(task);
  return ticked < total ? [`tasks.md has ${prose.counted(total - ticked, 'unticked task')}.`] : [];
}

async function wantsSkill(
  { flags, confirm }: Cli<z.infer<typeof flagsSchema>>,
  task: Task,
): Promise<boolean> {
  if (!hasLessons(task)) return false;
  return flags.skill ?? (!flags.json && confirm('Turn what was learned into a reusable skill?'));
}
