import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { type Cli, defineVerb, prose, repo, userInput, z } from 'enbanc';
import { stringify } from 'yaml';
import { today } from '../iteration.ts';
import { archiveReport } from '../reports.ts';
import { progressOf } from '../task/checklist.ts';
import { chooseSlug, firstSuitable, slugOf, taskFor } from '../task/choose.ts';
import { ARCHIVE, folderOf, GENERATOR_FILE, RECORDS } from '../task/folder.ts';
import { blocks, section } from '../task/markdown.ts';
import { untagged } from '../task/reviewer-files.ts';
import type { Task } from '../task/task.ts';
import { currentVersion, keyPoint } from '../task/version.ts';

const flagsSchema = z.object({
  skill: z
    .boolean()
    .optional()
    .describe('turn what was learned into a skill, without asking')
    .meta({ negation: 'make no skill, and do not ask' }),
  json: z.boolean().optional().describe('print JSON'),
});

export const archiveVerb = defineVerb({
  summary: 'move a finished task to the archive',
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

/** Moves a task's folder, with whatever else is in it. Returns its new path from the root. */
async function archiveTask(root: string, { slug }: Task, date: string): Promise<string> {
  const name = firstSuitable(
    `${date}-${slug}`,
    (candidate) => !existsSync(folderOf(root, ARCHIVE, candidate)),
  );
  const destination = folderOf(root, ARCHIVE, name);
  mkdirSync(dirname(destination), { recursive: true });
  renameSync(folderOf(root, slug), destination);

  const path = join(destination, GENERATOR_FILE);
  const marked = userInput
    .readTextFile(path)
    .replace(/^(## Meta\b.*?^[-*] +\**Status\**:\**)[^\n]*/ims, '$1 archived');
  await repo.writeRecordFiles(root, [RECORDS], { [relative(root, path)]: marked });
  return relative(root, destination);
}

function hasLessons({ knowledge }: Task): boolean {
  return [knowledge.patterns, knowledge.facts, knowledge.blindSpots].some((items) => items.length > 0);
}

/** Writes what the Discriminator learned as a skill that later runs can choose. Returns its path from the root. */
function writeSkill(root: string, task: Task): string {
  const skills = join(root, '.agents', 'skills');
  const name = firstSuitable(slugOf(task.slug), (candidate) => !existsSync(join(skills, candidate)));
  const path = join(skills, name, 'SKILL.md');
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, skillFile(name, task), { flag: 'wx' });
  return relative(root, path);
}

function skillFile(name: string, { design, knowledge }: Task): string {
  const version = currentVersion(design);
  const description = prose.oneLine(
    `What review taught about this codebase. Use it for work like: ${design.title}`,
  );
  const lessons = {
    'The approach that was chosen': [design.rootCause, keyPoint(version, 'Fix')].filter(Boolean),
    'Patterns to follow': knowledge.patterns,
    'Facts that held then; confirm one before you rely on it': knowledge.facts,
    'Easy to miss': knowledge.blindSpots,
  };
  const sections = Object.entries(lessons)
    .filter(([, items]) => items.length > 0)
    .map(([title, items]) => section(2, title, prose.bullets(items.map(untagged))));
  return `${blocks(`---\n${stringify({ name, description })}---`, section(1, design.title, ...sections))}\n`;
}
