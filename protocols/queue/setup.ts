import { realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import {
  type PlannedTask,
  type Project,
  prompts,
  prose,
  repo,
  type Setup,
  UsageError,
  userInput,
} from 'enbanc';
import { readChecklist } from './list/checklist.ts';
import { readIssues } from './list/issues.ts';
import type { Item } from './list/item.ts';
import taskPrompt from './prompts/task.md';

export interface Settings {
  /** The one that each task goes through. */
  protocol: string;
  areIssues: boolean;
  /** All the tasks that were open, also those that `--only` leaves out, so that no author's tick stays on any. */
  boxes: Pick<Item, 'id' | 'written'>[];
}

interface List {
  /** From the root, where it is in the repository. Null for issues. */
  file: string | null;
  preamble: string;
  items: Item[];
  /** The ids of the tasks that are done. */
  ticked: string[];
}

/** Every task's brief repeats it. */
const LONGEST_PREAMBLE = 8000;
const LARGEST_LIST_MB = 8;

/** The run's task is the path of the list. `fromVerb` has the flags of `enbanc queue`. */
export async function prepare(project: Project<{ parallel: number }>): Promise<Setup<Settings>> {
  const { root, subfolder, options, fromVerb } = project;
  const { issues, only, merge, protocol = 'tribunal' } = fromVerb ?? {};
  const list = await readList(
    root,
    join(root, subfolder),
    issues === undefined ? { file: project.task } : { label: issues },
  );
  const { file } = list;
  const preamble =
    list.preamble.length > LONGEST_PREAMBLE
      ? `${list.preamble.slice(0, LONGEST_PREAMBLE)}… (the file has the rest)`
      : list.preamble;
  const items = chosenItems(list, only);
  const passedIn = await commitsToMerge(root, items, merge?.split('\n') ?? []);
  const isTracked =
    file !== null && (await new repo.Git(root).attempt(['cat-file', '-e', `HEAD:${file}`])).ok;

  const ids = new Set(items.map(({ id }) => id));
  const tasks = items.map(
    ({ id, text, detail, needs, after, blockedOutside }): PlannedTask => ({
      id,
      text,
      brief: prompts.fill(taskPrompt, { id, text, detail, file, preamble }).trim(),
      needs: needs.filter((other) => ids.has(other)),
      after: after.filter((other) => ids.has(other)),
      skip:
        blockedOutside.length > 0 && !only ? `it is blocked by ${prose.listed(blockedOutside)}` : undefined,
      passedIn: passedIn.get(id),
    }),
  );
  const unmet = items.flatMap(({ needs }) => needs.filter((other) => !ids.has(other)));
  return {
    task: file === null ? `Queue of the issues with the label ${issues}` : `Queue of ${file}`,
    calls: [protocol],
    maxRounds: null,
    tasks,
    parallel: options.parallel,
    taskList: isTracked ? file : undefined,
    settings: {
      protocol,
      areIssues: file === null,
      boxes: list.items.map(({ id, written }) => ({ id, written })),
    },
    notices:
      file === null || isTracked ? [] : [`${file} is not committed in this repository, so no box is ticked.`],
    warnings:
      unmet.length > 0
        ? [`--only leaves out ${prose.listed([...new Set(unmet)])}, which the work depends on.`]
        : [],
  };
}

/** A file's path is from `folder`. */
async function readList(
  root: string,
  folder: string,
  source: { file: string } | { label: string },
): Promise<List> {
  if ('label' in source)
    return { file: null, preamble: '', ticked: [], items: await readIssues(root, source.label) };
  let path: string;
  let text: string;
  try {
    path = realpathSync(resolve(folder, source.file));
    text = userInput.readTextFile(path, LARGEST_LIST_MB);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    const cause =
      userInput.errorCode(error) === 'ENOENT' ? 'there is no such file' : prose.errorMessage(error);
    throw new UsageError(
      `The list ${source.file} cannot be read: ${cause}. Name a Markdown file with lines such as "- [ ] what to do".`,
    );
  }
  return {
    file: repo.isWithin(path, root) ? relative(root, path) : path,
    ...readChecklist(text, source.file),
  };
}

/** `only` has ids, with commas between them. */
function chosenItems({ items, ticked }: List, only: string | undefined): Item[] {
  if (only === undefined) return items;
  const ids = items.map(({ id }) => id);
  const wanted = only.split(',').map((typed) => {
    const name = typed.trim().replace(/^#/, '');
    const id = userInput.spellingAmong(ids, name);
    if (id !== undefined) return id;
    if (userInput.spellingAmong(ticked, name))
      throw new UsageError(`--only: task ${name} is ticked. Clear its box to have it done again.`);
    throw new UsageError(`--only: there is no open task "${name}". ${prose.suggestion(name, ids)}`);
  });
  return items.filter(({ id }) => wanted.includes(id));
}

/** The commits that other queues have made on these branches, by the id of their task. */
async function commitsToMerge(root: string, items: Item[], branches: string[]): Promise<Map<string, string>> {
  const git = new repo.Git(root);
  const commits = new Map<string, string>();
  for (const branch of branches) {
    const tip = await repo.findCommit(git, branch);
    if (!tip) throw new UsageError(`--merge: there is no branch or commit "${branch}". Fetch it first.`);
    const format = '--format=%H %(trailers:key=Enbanc-Task,valueonly,separator=%x2C)';
    for (const line of (await git.text(['log', '--no-show-signature', format, `HEAD..${tip}`, '--']))
      .split('\n')
      .filter(Boolean)) {
      const [commit = '', id = ''] = line.split(' ');
      if (!items.some((item) => item.id === id)) {
        throw new UsageError(
          `--merge: the commit ${commit.slice(0, 7)} of ${branch} is of no open task in this list. Name only branches that \`enbanc queue\` has made from it.`,
        );
      }
      commits.set(id, commit);
    }
  }
  return commits;
}
