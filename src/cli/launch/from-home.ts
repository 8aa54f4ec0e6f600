import type { Starter } from '../../../ui/pages/home/home.tsx';
import { type Draft, fillInRun } from '../../../ui/pages/home/new-run-form.tsx';
import { askAtHome } from '../../../ui/pages/home/questions.tsx';
import { withProgress } from '../../../ui/terminal/progress.ts';
import { builtIns } from '../../api/built-in.ts';
import { protocolsForATask } from '../../api/catalog.ts';
import { errorMessage, UsageError } from '../../base/errors.ts';
import { parseCount } from '../../base/quantities.ts';
import { configuredProtocol, requireRepository } from '../../host/launch/planning.ts';
import { Git } from '../../workspace/git/git.ts';
import { demo } from '../commands/demo.ts';
import { queue } from '../commands/queue.ts';
import { type ReviewFlags, review } from '../commands/review.ts';
import { requestFrom, start } from './start.ts';

const EMPTY_BOX = '^[[:space:]]*([-*+]|[0-9]+[.)]) +\\[ \\]';
/** With the two other options, each then has a number. */
const MOST_CHECKLISTS = 7;
const NO_TASK = { before: '', after: '' };

/** The ways to start a run from home. */
export async function loadStarters(): Promise<Starter[]> {
  const cwd = process.cwd();
  const repository = await requireRepository(cwd).catch(() => null);
  const obstacle = repository ? undefined : 'this folder is not a git repository';
  // A config that cannot be read is reported in the form, when the run is planned.
  const protocol = await configuredProtocol(cwd).catch(() => builtIns[0].name);
  let draft: Draft = { task: NO_TASK, protocol, inWorktree: false };
  const startNew = async (): Promise<void> => {
    draft = await runFromForm(repository?.root ?? cwd, draft);
  };
  return [
    { key: 'n', label: 'Start a new run here', obstacle, start: startNew },
    { key: 'v', label: 'Review a change that exists', obstacle, start: reviewFromHome },
    { key: 'u', label: 'Work through a queue of tasks', obstacle, start: queueFromHome },
    { key: 'd', label: 'Watch a demo: under a minute, no account needed', start: demoFromHome },
  ];
}

/** The form, then the launch screen, then the run. Returns what the form should hold the next time. */
async function runFromForm(root: string, first: Draft): Promise<Draft> {
  let draft = first;
  let problem: string | null = null;
  let hasBegun = false;
  const onBegin = (): void => {
    hasBegun = true;
  };
  while (!hasBegun) {
    const form = await fillInRun({ draft, protocols: protocolsForATask(root), problem });
    draft = form.draft;
    if (!form.isSubmitted) return draft;
    const flags = { protocol: draft.protocol, worktree: draft.inWorktree };
    const task = (draft.task.before + draft.task.after).trim();
    try {
      await start({ ...requestFrom(flags), task, cwd: process.cwd() }, flags, { onBegin });
      problem = null;
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      problem = errorMessage(error);
      hasBegun = false;
    }
  }
  return { ...draft, task: NO_TASK };
}

async function reviewFromHome(): Promise<void> {
  const flags = await askAtHome<ReviewFlags>({
    title: 'Which change?',
    options: [
      { label: 'All that differs from the default branch, uncommitted files too', value: () => ({}) },
      { label: 'What is staged', value: () => ({ staged: true }) },
      { label: 'The last commit', value: () => ({ commit: 'HEAD' }) },
      {
        label: 'All that differs from another branch…',
        asks: 'A branch, a tag or a commit.',
        value: (base) => ({ base }),
      },
      {
        label: 'A pull request…',
        asks: 'Its number.',
        value: (typed) => ({ pr: parseCount(typed.replace(/^#/, '')) ?? 0 }),
      },
    ],
  });
  if (flags?.pr === 0) throw new UsageError('A pull request goes by its number, such as 42.');
  if (flags) await review(undefined, flags);
}

async function queueFromHome(): Promise<void> {
  const files = await withProgress('Looking for checklists', () => findChecklists(process.cwd()));
  const source = await askAtHome<{ file?: string; issues?: string }>({
    title: 'Which tasks?',
    options: [
      ...files.map((file) => ({ label: file, value: () => ({ file }) })),
      { label: 'A Markdown checklist…', asks: 'Its path, from this folder.', value: (file) => ({ file }) },
      { label: 'The open issues with a label…', asks: 'The label.', value: (issues) => ({ issues }) },
    ],
  });
  if (source) await queue(source.file, { issues: source.issues });
}

/** The Markdown files below a folder that have an empty box, the nearest first. A template's boxes are no tasks. */
async function findChecklists(folder: string): Promise<string[]> {
  const search = [
    'grep',
    '--untracked',
    '--no-recurse-submodules',
    '--no-full-name',
    '--no-color',
    '-lzE',
    EMPTY_BOX,
  ];
  const { output } = await new Git(folder).attempt([
    ...search,
    '--',
    ':(icase)*.md',
    ':(exclude,icase)*template*',
  ]);
  const files = output.toString().split('\0').filter(Boolean);
  return files
    .sort((one, other) => one.split('/').length - other.split('/').length)
    .slice(0, MOST_CHECKLISTS);
}

async function demoFromHome(): Promise<void> {
  const options = builtIns.map(({ name, summary }) => ({
    label: `${name.padEnd(9)} ${summary}`,
    value: () => name,
  }));
  const protocol = await askAtHome({ title: 'Which protocol?', options });
  if (protocol !== null) await demo(protocol, {});
}
