import { defineProtocol, type Project, type Setup, type unstable } from 'enbanc';
import { play } from './loop.ts';
import { applicable, DIMENSIONS, PASS_MARK } from './rules/dimensions.ts';
import { loadSettings, type Options, optionsSchema, type Settings, settingsSchema } from './settings.ts';
import { folderOf, lastRunIn, RECORDS, readConversations } from './task/folder.ts';
import { archiveVerb } from './verbs/archive.ts';
import { applyVerb, designVerb } from './verbs/start.ts';
import { statusVerb } from './verbs/status.ts';

export default defineProtocol({
  api: 1,
  name: 'trident',
  summary: 'design, then code, each before a critic and an arbiter',
  options: optionsSchema,
  roles: {
    generator: { can: 'write', remembers: true },
    discriminator: { can: 'run', judges: true, remembers: true },
    arbiter: { can: 'run', judges: true },
  },
  files: [RECORDS],
  choosesSkills: true,
  scale: 10,
  board: 'iterations',
  prepare,
  play,
  verbs: {
    new: designVerb('new', 'design a change until its reviewers agree, and write no code'),
    apply: applyVerb,
    auto: designVerb('auto', 'new and then apply, with no stop between them'),
    status: statusVerb,
    archive: archiveVerb,
  },
  unstable: { whyNotResume, demoTable: {} },
});

function prepare(project: Project<Options>): Setup<Settings> {
  const settings = loadSettings(project);
  const { slug, design } = settings.task;
  const folder = folderOf(project.root, slug);
  const writesCode = settings.verb !== 'new';
  // The Discriminator's first review settles whether a task is visual.
  const mayBeVisual = design.visual || (design.status === 'iterating' && design.scoreHistory.length === 0);
  return {
    task: design.request,
    settings,
    pipeline: ['generator', ...(writesCode ? ['checks'] : []), 'discriminator', 'arbiter', 'gate'],
    criteria: applicable(mayBeVisual).map((key) => ({ name: DIMENSIONS[key].name, floor: PASS_MARK })),
    maxRounds: null,
    conversations: readConversations(folder),
    // A design's gate passes no code, so only a run that writes code takes over unfinished work.
    base: writesCode && design.status === 'implementing' ? lastRunIn(folder)?.base : null,
  };
}

/** A resumed run rewrites the task's folder from its own journal, which would undo the work of any later run. */
function whyNotResume({ id, plan, outcome, iteration }: unstable.RunState): string | null {
  if (iteration === 0) return null;
  const { slug } = settingsSchema.parse(plan.settings).task;
  const lastRun = lastRunIn(folderOf(plan.repository.root, slug));
  const next = 'See `enbanc trident status`.';
  if (lastRun) return lastRun.run === id ? null : `The task ${slug} has gone on in ${lastRun.run}. ${next}`;
  const isUnfinished = outcome === null || outcome === 'stopped';
  return isUnfinished ? null : `The task ${slug} has been archived or removed. ${next}`;
}
