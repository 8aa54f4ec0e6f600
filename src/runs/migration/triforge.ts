import * as z from 'zod';
import type { OldStep, Renaming } from './renaming.ts';

type Renamed = ReturnType<ReturnType<Renaming>>;

/** The steps of the run and of a round, by how their old keys end. The first match counts. Null is a step no longer taken. */
const STEPS: [RegExp, string | null][] = [
  [/^uncommitted$|\/(allowed|adopted|put-off)$/, null],
  [/^(lineup|origin|branches|date|lessons|last-sprint)$/, '$1'],
  [/^self-review$/, 'ask:self-review'],
  [/\/(checkpoint|heard)$/, 'checkpoint'],
  [/\/wave-\d+\/integration\/\d+$|\/checks$/, 'check'],
  [/output$/, 'check-output'],
  [/\/integrity\/\d+$/, 'integrity'],
  [/\/integrity\/\d+\/question$/, 'ask:integrity'],
  [/\/integrity\/\d+\/kept$/, 'keep-changes'],
  [/\/undone$/, 'undo-changes'],
  [/\/(files|contracts|results|lessons)$/, 'files'],
  [/\/(memory|changelog)$/, 'revise'],
  [/\/assumptions$/, 'ask:assumptions'],
  [/\/impasse$/, 'ask:plan'],
  [/\/dropped$/, 'ask:dropped-task'],
  [/\/strays\/\d+$/, 'strays'],
  [/\/strays\/\d+\/question$/, 'ask:stray-write'],
  [/\/integration\/\d+\/question$/, 'ask:integration'],
  [/\/(commit|strays\/kept)$/, 'commit'],
  [/\/lanes\/(\w+)$/, 'seat:$1'],
  [/\/unchanged$/, 'verify'],
  [/\/(approval|merged)$/, 'ask:promotion'],
  [/\/(conflict|red)$/, 'ask:promotion-blocked'],
  [/\/checkout$/, 'position'],
  [/\/(untracked|lanes|survey|catch-up|uncommitted|move|archive|sentinel|report)$/, '$1'],
];

/** The steps of a task's scope, by the word in their old keys. Any word that is in neither table named a checkpoint. */
const IN_TASK: Record<string, string | null> = {
  lineup: 'lineup',
  submit: 'candidate',
  squash: 'land',
  impasse: 'ask:lease',
  failure: 'ask:failure',
  'self-review': 'ask:self-review',
  reviewer: null,
  allowed: null,
  kept: null,
};
const IN_FORK: Record<string, string> = {
  open: 'opened',
  look: 'inspect',
  commit: 'collect',
  close: 'closed',
};

const planSchema = z.object({
  tasks: z.array(z.object({ id: z.string(), role: z.string() })),
  resolved: z.array(z.unknown()),
});

/** How far a task has come in one round. */
interface Progress {
  attempts: number;
  /** The builder's seat, and during a review also the reviewer's. */
  seats: number;
  /** The old key of its latest `lease` question. */
  question: string;
}

export const triforge: Renaming = () => {
  let plan: z.infer<typeof planSchema> = { tasks: [], resolved: [] };
  const progress = new Map<string, Progress>();
  /** By the name of its worktree, the path of each fork. */
  const forks = new Map<string, string>();

  function ofTask({ key, result, newKeyOf }: OldStep, round: string, id: string, word: string): Renamed {
    const scope = `${round}/${id}`;
    const task = progress.get(scope) ?? { attempts: 0, seats: 0, question: '' };
    progress.set(scope, task);
    if (word === 'open') task.attempts += 1;
    const fork = `${scope}/attempt${task.attempts > 1 ? `#${task.attempts}` : ''}`;
    if (word === 'open') forks.set(z.object({ name: z.string() }).parse(result).name, fork);
    if (word === 'impasse') task.question = key;

    if (word === 'seat' || word === 'unseat') {
      const isBuilder = (word === 'seat' ? ++task.seats : task.seats--) === 1;
      const role = isBuilder ? plan.tasks.find((each) => each.id === id)?.role : 'reviewer';
      return `own/${isBuilder ? fork : scope}/${word}:${role}-${id.replaceAll('.', '_')}`;
    }
    // What followed an `accept` now stands for the engine's step that waives the task's blockers.
    if (word === 'waive' || word === 'accept') return `${newKeyOf(task.question)}/waived`;
    if (IN_FORK[word]) return `own/${fork}/${IN_FORK[word]}`;
    const { [word]: name = 'checkpoint' } = IN_TASK;
    return name && `own/${scope}/${name}`;
  }

  return (step) => {
    const { key, result, iteration, outermost } = step;
    if (/^\d+\/lead\/plan:\d+$/.test(key)) plan = planSchema.safeParse(result).data ?? plan;
    const [, seat, worktree = ''] = /^\d+\/([^/]+)\/build:(.*)\.\d+$/.exec(key) ?? [];
    if (seat) return `${forks.get(worktree)}/${seat}/build`;
    const [, round, id = '', word = 'lineup'] =
      /^own\/(\d+)\/lease\/([^/]+)(?:\/\d+-([\w-]+))?$/.exec(key) ?? [];
    if (round) return ofTask(step, round, id, word);

    const [, old] = /^(?:own|protocol)\/(.*)$/.exec(key) ?? [];
    if (old === undefined) return undefined;
    const path = iteration === 0 || old.includes('/exhausted/') ? outermost : iteration;
    // The lead could give a task up unasked, and what was built after that rests on it.
    if (old.endsWith('/adopted') && plan.resolved.length > 0) {
      return { name: `own/${path}/ask:dropped-task`, result: { choice: 'drop', text: null } };
    }
    const [pattern, replacement] = STEPS.find(([each]) => each.test(old)) ?? [];
    if (!pattern || !replacement) return null;
    const name = `own/${path}/${replacement.replace('$1', pattern.exec(old)?.[1] ?? '')}`;
    return replacement === 'commit' ? { name, result: { refusal: null, ...(result as object) } } : name;
  };
};
