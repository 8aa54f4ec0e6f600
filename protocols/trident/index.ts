import type { Project, Protocol, Setup } from 'enbanc';
import { play } from './loop.ts';
import { applicable, DIMENSIONS, PASS_MARK } from './rules/dimensions.ts';
import { loadSettings } from './settings.ts';
import { folderOf, RECORDS, readConversations } from './task/folder.ts';
import { lastRunIn, whyNotResume } from './task/last-run.ts';

export const trident: Protocol = { name: 'trident', configure, play, whyNotResume, demoSettings: {} };

const SEATS: Part[] = [
  {
    role: 'generator',
    kind: 'generator',
    part: 'author',
    stage: 'generator',
    access: 'write',
    remembers: true,
  },
  {
    role: 'discriminator',
    kind: 'discriminator',
    part: 'reviewer',
    stage: 'discriminator',
    access: 'probe',
    remembers: true,
  },
  { role: 'arbiter', kind: 'arbiter', part: 'reviewer', stage: 'arbiter', access: 'probe' },
];

function configure(input: Project): Setup {
  const settings = loadSettings(input);
  const { slug, design } = settings.task;
  // That is settled by the first review.
  const mayBeVisual = design.visual || (design.status === 'iterating' && design.scoreHistory.length === 0);
  return {
    task: design.request,
    seats: SEATS,
    pipeline: [
      'generator',
      ...(settings.verb === 'new' ? [] : ['checks']),
      'discriminator',
      'arbiter',
      'gate',
    ],
    criteria: applicable(mayBeVisual).map((dimension) => ({
      name: DIMENSIONS[dimension].name,
      floor: PASS_MARK,
    })),
    scale: 10,
    board: 'iterations',
    maxIterations: null,
    recordPaths: [RECORDS],
    conversations: readConversations(folderOf(input.root, slug)),
    base: design.status === 'implementing' ? lastRunIn(folderOf(input.root, slug))?.base : null,
    choosesSkills: true,
    settings,
    warnings: input.flags.rubric ? ['--rubric has no effect: Trident always scores its own dimensions.'] : [],
  };
}

export default trident;
