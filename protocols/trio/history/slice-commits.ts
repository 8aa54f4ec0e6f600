import { realpath } from 'node:fs/promises';
import { posix, relative, resolve } from 'node:path';
import { repo } from 'enbanc';
import { isFolder, type Mailbox } from '../mailbox/folder.ts';
import { parsePlan, type Slice } from '../mailbox/plan.ts';
import { isAtHome } from '../rules/waves.ts';
import { type Commit, commitsIn, fileAt, RETIREMENT_SUBJECT } from './commits.ts';

export interface SliceHistory {
  slice: Slice;
  /** Null when its repository is missing. */
  git: repo.Git | null;
  /** Newest first. */
  commits: string[];
}

/** By slice, what HEAD was when a run saw it planned. Null is a repository with no commit. */
export type PlannedAt = Record<string, string | null>;

interface PlanVersion extends Commit {
  slices: Slice[] | null;
}

/**
 * The commits that count for each slice. Ids such as `docs` recur from loop to loop, so a commit from
 * before the slice was planned does not count. `mailboxPath` is the mailbox from its repository's root.
 */
export async function sliceHistories(
  mailbox: Mailbox,
  slices: Slice[],
  plannedAt: PlannedAt = {},
): Promise<{ histories: SliceHistory[]; mailboxPath: string }> {
  const root = (await repo.findRepository(mailbox.folder))?.root;
  const mailboxPath = root ? relative(root, await realpath(mailbox.folder)) : '';
  const unseen = slices.filter(({ id }) => !Object.hasOwn(plannedAt, id));
  const versions = root && unseen.length > 0 ? await planVersions(new repo.Git(root), mailboxPath) : [];

  const histories: SliceHistory[] = [];
  for (const slice of slices) {
    const target = isAtHome(slice) ? root : await otherRepository(slice.repo, [mailbox.folder, root ?? '']);
    const git = target ? new repo.Git(target) : null;
    const seen = plannedAt[slice.id];
    const earlier = unseen.includes(slice) ? beforePlanning(slice.id, versions) : seen;
    const range = ['HEAD', ...(target === root && earlier ? ['--not', earlier] : []), '--'];
    const prefix = `slice(${slice.id}): `;
    const found = git ? await commitsIn(git, '--fixed-strings', `--grep=${prefix}`, ...range) : [];
    histories.push({
      slice,
      git,
      commits: found.filter(({ subject }) => subject.startsWith(prefix)).map(({ sha }) => sha),
    });
  }
  return { histories, mailboxPath };
}

async function otherRepository(path: string, starts: string[]): Promise<string | undefined> {
  const folder = starts.map((start) => resolve(start, path)).find(isFolder);
  return folder && (await repo.findRepository(folder))?.root;
}

async function planVersions(git: repo.Git, mailboxPath: string): Promise<PlanVersion[]> {
  const path = posix.join(mailboxPath, 'PLAN.md');
  const versions: PlanVersion[] = [];
  for (const commit of await commitsIn(git, 'HEAD', '--', `:(literal)${path}`)) {
    const plan = parsePlan((await fileAt(git, commit.sha, path)) ?? '');
    versions.push({ ...commit, slices: plan.problems.length > 0 ? null : (plan.slices ?? []) });
  }
  return versions.filter(({ slices }) => slices !== null);
}

/** The revisions from before a slice was planned, going by the history of PLAN.md. Null if that history does not tell. */
function beforePlanning(id: string, versions: PlanVersion[]): string | null {
  const sliceIn = (version?: PlanVersion): Slice | undefined =>
    version?.slices?.find((slice) => slice.id === id);
  const lastWithout = versions.findIndex((version) => !sliceIn(version));
  const first = versions[(lastWithout < 0 ? versions.length : lastWithout) - 1];
  // A plan is usually committed after its work, but a slice that it still calls `planned` had no work yet.
  const isAhead = sliceIn(first)?.status === 'planned' && !RETIREMENT_SUBJECT.test(first?.subject ?? '');
  return isAhead ? `${first?.sha}^@` : (versions[lastWithout]?.sha ?? null);
}
