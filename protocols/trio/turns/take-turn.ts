import { repo, type TurnOptions } from 'enbanc';
import { type Iteration, log, step } from '../iteration.ts';
import type { LogEntry } from '../mailbox/log.ts';
import { parsePlan } from '../mailbox/plan.ts';
import { covers, declares } from '../rules/paths.ts';
import { guardMailbox } from './mailbox-guard.ts';

const REQUEST = /^[\s>*`-]*COMMIT:[\s*`]*(.+?)[\s`]*$/gim;
const SLICE_SUBJECT = /^slice\(([a-z0-9-]+)\): \S/;

interface TurnSpec extends TurnOptions {
  brief: string;
  /** Tells the turn's memos from those of the role's other turns at this job in the iteration. */
  variant?: string;
  /** The mailbox files that the role may write. */
  owns: string[];
  /** The role changes product files, so its reply may ask for commits. */
  commits?: boolean;
}

export interface TurnResult {
  reply: string;
  logged: LogEntry[];
  /** The commits that the supervisor made at the role's request. */
  commits: { slice: string; sha: string }[];
}

/** Takes a turn that is no review, and holds the role to its own mailbox files. */
export async function takeTurn(
  iteration: Iteration,
  role: string,
  { brief, variant, owns, commits, ...how }: TurnSpec,
): Promise<TurnResult> {
  const name = [role, how.job, variant].filter(Boolean).join('-');
  const guard = guardMailbox(iteration, { name, role, owns });
  const treeMemo = `tree/${iteration.round.number}/${name}`;
  const reply = await iteration.scope.turn(role, () => brief, {
    ...how,
    env: environment(iteration, how.env),
    async prepare(world) {
      guard.prepare(world);
      if (commits && !world.recall(treeMemo)) world.keep(treeMemo, await world.currentTree());
    },
  });
  const logged = await guard.settle();
  return { reply, logged, commits: commits ? await makeRequestedCommits(iteration, reply, treeMemo) : [] };
}

/** Takes a turn of the lead's, and notes HEAD for each slice that it adds. No earlier commit counts for such a slice. */
export async function takeLeadsTurn(iteration: Iteration, spec: TurnSpec): Promise<TurnResult> {
  const { mailbox, plannedAt, found, scope } = iteration;
  const sliceIds = (): string[] | null => {
    const { slices, problems } = parsePlan(mailbox.read('PLAN.md'));
    return problems.length > 0 ? null : (slices ?? []).map(({ id }) => id);
  };
  const before = await step(iteration, 'slices-before', async (world) => ({
    ids: sliceIds(),
    head: (await world.position()).head,
  }));
  const result = await takeTurn(iteration, 'lead', spec);
  const after = await step(iteration, 'slices-after', sliceIds);
  // If the plan could not be read before the turn, it is compared with the plan that the run began with.
  const known = before.ids ?? found.slices;
  for (const id of after ?? []) {
    if (!known.includes(id) && !Object.hasOwn(plannedAt, id))
      plannedAt[id] = before.ids ? before.head : scope.base.position.head;
  }
  return result;
}

/** What a script needs in order to play a role without reading its brief. */
export function environment(
  { mailbox, number }: Iteration,
  own: Record<string, string> = {},
): Record<string, string> {
  return { TRIO_MAILBOX: mailbox.folder, TRIO_ITERATION: String(number), ...own };
}

/** The subjects that a reply asks for, each on a line that starts `COMMIT:`. */
export function requestsIn(reply: string): string[] {
  return [
    ...new Set([...reply.matchAll(REQUEST)].map(([, subject = '']) => subject.replaceAll(/\p{Cc}/gu, ''))),
  ];
}

export function sliceRequestsIn(reply: string): { slice: string; subject: string }[] {
  return requestsIn(reply).flatMap((subject) => {
    const slice = SLICE_SUBJECT.exec(subject)?.[1];
    return slice ? { slice, subject } : [];
  });
}

/**
 * Commits for a role whose sandbox keeps it from git. Each commit takes what its slice declares, and the last
 * also whatever else changed during the turn.
 */
async function makeRequestedCommits(
  iteration: Iteration,
  reply: string,
  treeMemo: string,
): Promise<TurnResult['commits']> {
  const { mailbox, settings } = iteration;
  const requests = sliceRequestsIn(reply);
  if (requests.length === 0) return [];
  return step(iteration, 'commits', async (world) => {
    const slices = parsePlan(mailbox.read('PLAN.md')).slices ?? [];
    const tree = await world.currentTree();
    const touched = repo.pathsOf(await world.changes(world.recall<string>(treeMemo) ?? tree, tree));
    const made = [];
    for (const [index, { slice, subject }] of requests.entries()) {
      const writes = slices.find(({ id }) => id === slice)?.writes ?? [];
      const own = index === requests.length - 1 ? [...writes, ...touched] : writes;
      const { commit: sha, refusal } = await world.commit({
        message: subject,
        includes: (path) => !covers(settings.mailbox, path) && declares(own, path, settings.mailbox),
      });
      if (sha) made.push({ slice, sha });
      else log(iteration, `${refusal ? `${refusal.command} refused` : 'nothing to commit for'} "${subject}"`);
    }
    return made;
  });
}
