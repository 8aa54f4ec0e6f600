import * as z from 'zod';
import { offeredProofSchema, proofResultSchema } from './evidence-vocabulary.ts';
import {
  baseSchema,
  conversationSchema,
  criterionSchema,
  playerSchema,
  recordedFindingSchema,
  seatSchema,
  snapshotSchema,
} from './vocabulary.ts';

/** The limits that the operator may raise during a run. */
export const capsSchema = z.object({
  /** Null where the protocol keeps caps of its own, or has yet to begin the loop that sets this one. */
  maxIterations: z.number().int().positive().nullable(),
  budgetUsd: z.number().positive().nullable(),
  totalMs: z.number().positive().nullable(),
});
export type Caps = z.infer<typeof capsSchema>;

/** A list of judges that a protocol reads from one of its options. */
export interface Jury {
  /** The protocol's table in the config. */
  table: string;
  /** The option, which holds a list of names. */
  option: string;
  /** The list as it is now. */
  members: string[];
  /** The role of each member. */
  roles: string[];
  /** The names that can be added. */
  kinds: string[];
}

const jurySchema = z.object({
  table: z.string(),
  option: z.string(),
  members: z.array(z.string()),
  roles: z.array(z.string()),
  kinds: z.array(z.string()),
}) satisfies z.ZodType<Jury>;

/** What a protocol is given, beside its task. */
const givenSchema = z.object({
  options: z.unknown(),
  settings: z.unknown(),
  maxRounds: z.number().int().positive().nullable(),
  /** In a run of many tasks: the settings that it makes for each, by id, where those are not the ones above. */
  byTask: z.record(z.string(), z.unknown()).optional(),
});
export type Given = z.infer<typeof givenSchema>;

/** The code of users' protocols, by name: the text of each file by its absolute path, and which of them is the entry. */
export const sourcesSchema = z.record(
  z.string(),
  z.object({ entry: z.string(), files: z.record(z.string(), z.string()) }),
);
export type Sources = z.infer<typeof sourcesSchema>;

/** A change that exists already, between two ends. `label` names an end for a person. */
export const changeSchema = z.object({
  /** Such as `branch topic`. A later run on a change of the same name takes over this one's findings and waivers. */
  name: z.string(),
  /** With no commit, all files are new. */
  base: z.object({ commit: z.string().nullable(), label: z.string() }),
  /** `files` are those on disk, untracked ones too. */
  head: z.discriminatedUnion('of', [
    z.object({ of: z.enum(['files', 'index']), label: z.string() }),
    z.object({ of: z.literal('commit'), commit: z.string(), label: z.string() }),
  ]),
});
export type Change = z.infer<typeof changeSchema>;

/** What a review takes over from the last one on the same change. */
export const earlierReviewSchema = z.object({
  run: z.string(),
  /** The two ends that it judged last. */
  baseTree: z.string(),
  head: snapshotSchema,
  /** The blockers that it and the reviews before it left open, and all that was waived. */
  findings: z.array(
    z.object({
      finding: recordedFindingSchema,
      raisedBy: z.array(z.string()),
      /** The base of the change in which it last stood. */
      baseTree: z.string(),
      waiver: z.object({ reason: z.string(), isFalse: z.boolean() }).optional(),
      /** One that has reproduced. */
      proof: offeredProofSchema.extend({ first: proofResultSchema }).optional(),
    }),
  ),
  /** The reviews that would be asked for in the same way, by `replyKeyOf` their turns, as their agents could give them. */
  replies: z.record(z.string(), playerSchema.extend({ text: z.string() })),
});
export type EarlierReview = z.infer<typeof earlierReviewSchema>;

export const pullRequestSchema = z.object({
  host: z.string(),
  /** `OWNER/NAME` */
  repository: z.string(),
  number: z.number(),
  url: z.string(),
  headCommit: z.string(),
  headBranch: z.string(),
  isFromFork: z.boolean(),
});
export type PullRequest = z.infer<typeof pullRequestSchema>;

export const MOST_TASKS = 1000;

/** One task in a run of many. */
export const plannedTaskSchema = z.object({
  id: z.string().regex(/^\w[\w.-]{0,39}$/),
  /** One line. */
  text: z.string(),
  /** All that its roles are told of it. By default, its text. */
  brief: z.string().optional(),
  /** The tasks that must pass before it begins. If one fails, it is skipped. */
  needs: z.array(z.string()).optional(),
  /** The tasks that go before it, whatever becomes of them. */
  after: z.array(z.string()).optional(),
  /** Why it is skipped in any case. */
  skip: z.string().optional(),
  /** A commit in which another run has passed it. */
  passedIn: z.string().optional(),
});
export type PlannedTask = z.infer<typeof plannedTaskSchema>;

/**
 * All that a run was asked to do, frozen into its first event. Config is never read again, so an
 * agent that edits it changes nothing in its own run.
 */
export const planSchema = z.object({
  protocol: z.string(),
  task: z.string(),
  /** The file that stood in for the project's config. Only the operator's preferences are read from it again. */
  configFile: z.string().nullable(),
  /** The agents are the demo's scripts. */
  scripted: z.boolean(),
  repository: z.object({
    root: z.string(),
    /** Where the roles work, from the root. */
    subfolder: z.string(),
    mainCheckout: z.string(),
    remoteUrl: z.string().nullable(),
  }),
  /** Set when the run has a branch and a folder of its own, which `repository.root` then names. */
  worktree: z
    .object({
      branch: z.string(),
      origin: z.string(),
      originCommit: z.string().nullable(),
      startCommit: z.string(),
      /** Only in older runs, whose worktrees had no repository for a submodule. */
      submodules: z.array(z.string()).optional(),
    })
    .nullable(),
  seats: z.array(seatSchema),
  /** The stages of an iteration in order: those of the seats, `checks` and `gate`. */
  pipeline: z.array(z.string()),
  criteria: z.array(criterionSchema),
  jury: jurySchema.optional(),
  /** What the judges score by, and what it takes to pass. */
  scoring: z.string().optional(),
  /** The highest score. */
  scale: z.number(),
  /** What the scoreboard sets the criteria against. With `own`, it shows the protocol's board. */
  board: z.enum(['judges', 'iterations', 'own']),
  /** A sentence on the commits that the protocol makes, if it makes any. */
  commits: z.string().nullable(),
  /** It makes no commit of work that has not passed a gate. */
  commitsOnlyPasses: z.boolean().optional(),
  /** What else the launch screen must say, such as a port. */
  notices: z.array(z.string()),
  /** The controls that the protocol adds. */
  actions: z.array(z.object({ id: z.string(), label: z.string() })),
  commandPolicy: z.enum(['guard', 'ask']),
  /** A built-in agent whose commands cannot be gated plays only with full access. */
  requiresGate: z.boolean(),
  /** The protocol can have a client play a role. */
  seatsExternals: z.boolean(),
  /** The protocol's own files and folders in the checkout, which never count as a change. `*` and `?` are wild. */
  recordPaths: z.array(z.string()),
  /** That of an earlier run whose unfinished work this one takes over, so that all of it is judged. */
  base: baseSchema.nullable(),
  /** What the run reviews, before any author works. */
  change: changeSchema.optional(),
  /** The pull request that has that change. */
  pullRequest: pullRequestSchema.optional(),
  /** The commit whose config the run has, in place of the checkout's. */
  configCommit: z.string().optional(),
  /** The last review of a change of that name. */
  earlier: earlierReviewSchema.optional(),
  /** In a run of many tasks: those, in order, and how many may be at work at once. */
  tasks: z.array(plannedTaskSchema).optional(),
  parallel: z.number().int().positive().optional(),
  /** The file that lists them, from the root, where the run ticks them off. */
  taskList: z.string().optional(),
  /** Carried on from an earlier run, by role. */
  conversations: z.record(z.string(), conversationSchema),
  checks: z.array(z.string()),
  /** Where the checks run, from the root. Left out, that is where the roles work. */
  checksFolder: z.string().optional(),
  /** The user's own agents, by name. With `acp`, the command speaks the Agent Client Protocol. */
  agents: z.record(z.string(), z.object({ command: z.array(z.string()), acp: z.boolean().optional() })),
  caps: capsSchema,
  /** Set where the protocol keeps caps of its own, with the number of iterations that the user has asked of it. */
  ownCaps: z.object({ asked: z.number().nullable() }).optional(),
  /** The config, from the root, if all that is uncommitted in it was saved on this run's launch screen. */
  savedConfig: z.string().optional(),
  timeouts: z.object({ checkMs: z.number(), turnMs: z.number(), quietMs: z.number(), stallMs: z.number() }),
  workspace: z.object({ copy: z.array(z.string()), setup: z.string().nullable() }),
  /** Globs that add to, and take from, what counts as tampering. */
  tampering: z.object({ protect: z.array(z.string()), exempt: z.array(z.string()) }),
  /** By the name that the config gives them. */
  skills: z.record(
    z.string(),
    z.object({ name: z.string(), description: z.string(), body: z.string(), folder: z.string() }),
  ),
  /** Whether a skill is left to the agent to load, or put in the brief. */
  skillMode: z.enum(['auto', 'native', 'injection']).default('auto'),
  allowEmptyChange: z.boolean(),
  fullAccess: z.boolean(),
  /** Left out in older runs, which have none. */
  sandbox: z
    .object({
      /** As it was at the launch. */
      state: z.enum(['on', 'off', 'unavailable']),
      /** The absolute paths that the user lets every role write. */
      writable: z.array(z.string()),
      /** The protocol's paths in the checkout, from the root, that a role may write from a copy or a worktree too. */
      shared: z.array(z.string()),
    })
    .optional(),
  /** The protocol's own: what the user chose, and what its `prepare` made of that. */
  options: z.unknown().optional(),
  settings: z.unknown(),
  /** The protocols that it calls, by name. */
  called: z.record(z.string(), givenSchema).optional(),
  sources: sourcesSchema.optional(),
  warnings: z.array(z.string()),
});
export type Plan = z.infer<typeof planSchema>;
export type PlannedSkill = Plan['skills'][string];

/** Where the work is. */
export function workFolder({ repository }: Plan): string {
  return repository.subfolder ? `${repository.root}/${repository.subfolder}` : repository.root;
}

/** Where the checks run, from the root. */
export function checksFolderOf({ checksFolder, repository }: Plan): string {
  return checksFolder ?? repository.subfolder;
}

/** The checkout from which the run was started, also where it works in a worktree. */
export function usersCheckoutOf({ worktree, repository }: Plan): string {
  return worktree?.origin ?? repository.root;
}
