import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { listed } from '../../base/quantities.ts';
import type { Plan } from '../../engine/plan.ts';
import type { Git } from '../../workspace/git/git.ts';
import { findCommit } from '../../workspace/git/history.ts';
import type { Checkout } from '../../workspace/snapshots/checkout.ts';
import {
  checkedOutAt,
  findRegistration,
  openWorktree,
  removeWorktree,
} from '../../workspace/worktrees/linked.ts';
import { listUncommittable } from '../../workspace/worktrees/unsaved.ts';
import { otherRunIn } from '../catalog.ts';
import { withRecords } from '../checkout.ts';
import type { Holdings } from './holdings.ts';
import { gitCommand, type Item, isKept, type Kept, removableFolder } from './item.ts';

type Subject = Holdings & {
  worktree: Pick<NonNullable<Plan['worktree']>, 'branch' | 'origin'>;
  path: string;
};
/** An integration branch has no worktree of its own. */
type BranchSubject = Omit<Subject, 'path'> & { path: string | null };
type Objection = Pick<Kept, 'reason' | 'look'>;

/** The worktrees that a run opened for its builders, then its own or else its integration branch. */
export async function surveyWorktrees(holdings: Holdings): Promise<Item[]> {
  const { git, state, records } = holdings;
  const { worktree, repository } = state.plan;
  const origin = repository.root;
  const items: Item[] = [];
  for (const { path, branch } of await listSideWorktrees(git, state.id, records.sideWorktrees)) {
    items.push(...(await surveyPair({ ...holdings, worktree: { branch, origin }, path })));
  }
  const subject = { ...holdings, worktree: worktree ?? { branch: `enbanc/${state.id}`, origin } };
  if (worktree) return [...items, ...(await surveyPair({ ...subject, path: origin }))];
  const integration = await surveyBranch({ ...subject, path: null });
  return integration ? [...items, integration] : items;
}

/** Either the folder or the branch may be all that is left of one. */
async function listSideWorktrees(
  git: Git,
  run: string,
  folder: string,
): Promise<{ path: string; branch: string }[]> {
  const prefix = `enbanc/${run}--`;
  const listing = await git.text(['for-each-ref', '--format=%(refname:lstrip=2)', `refs/heads/${prefix}*`]);
  const branched = listing.split('\n').flatMap((branch) => (branch ? branch.slice(prefix.length) : []));
  const names = new Set([...(existsSync(folder) ? readdirSync(folder) : []), ...branched]);
  return [...names].map((name) => ({ path: join(folder, name), branch: prefix + name }));
}

/** A worktree and its branch. Whatever keeps one of them keeps both. */
async function surveyPair(subject: Subject): Promise<Item[]> {
  const folder = await surveyFolder(subject);
  const branch = await surveyBranch(subject);
  if (!folder || !branch) return [folder, branch].filter((item) => item !== null);

  const kept = [folder, branch].filter(isKept);
  if (kept.length === 0) return [folder, branch];
  const reason = kept.map((item) => item.reason).join('; ');
  const look = kept.flatMap((item) => item.look ?? []);
  const drop = `${dropFolder(subject)} && ${dropBranch(subject)}`;
  return [{ kind: 'worktree', where: subject.path, reason, look, drop }];
}

async function surveyFolder(subject: Subject): Promise<Item | null> {
  const { git, path } = subject;
  const isThere = existsSync(path);
  if (!isThere && (await findRegistration(git, path)) === null) return null;
  const objection = (await objectToRegistration(subject)) ?? (isThere ? await objectToFiles(subject) : null);
  if (objection) return { kind: 'worktree', where: path, ...objection, drop: dropFolder(subject) };
  return {
    ...removableFolder('worktree', path),
    ignored: isThere ? (await subject.checkout.at(path).ignored()).map((entry) => entry.path) : [],
    remove: () => removeWorktree(git, path),
  };
}

async function objectToRegistration({
  git,
  history,
  state,
  worktree,
  path,
}: Subject): Promise<Objection | null> {
  const registration = await findRegistration(git, path);
  if (registration === null) return { reason: `${git.folder} does not know it as a worktree` };
  if (registration.isLocked) return { reason: 'it was locked with `git worktree lock`' };
  const other = otherRunIn(path, state.id);
  if (other) return { reason: `the run ${other} was started in it` };

  const { head } = registration;
  if (head === null || (await history.hasMerged(head))) return null;
  // What the run's branch contains is judged with that branch.
  const { ok: isOnBranch } = await git.attempt([
    'merge-base',
    '--is-ancestor',
    head,
    `refs/heads/${worktree.branch}`,
  ]);
  if (isOnBranch) return null;
  return { reason: 'its HEAD has commits that are on no branch', look: [logOf(git, head)] };
}

async function objectToFiles(subject: Subject): Promise<Objection | null> {
  const { records, state, checkout, worktree, path } = subject;
  const files = withRecords(checkout, records, path);
  const uncommitted = await listUnsaved(subject, files);
  if (uncommitted.length > 0) {
    return { reason: `it has uncommitted work: ${listed(uncommitted)}`, look: [gitCommand(path, 'status')] };
  }
  const others = await listUncommittable(files, worktree.origin, state.baseTakenAt);
  return others.length > 0 ? { reason: `it has work that no commit holds: ${listed(others)}` } : null;
}

/** The user's own uncommitted work, which a worktree starts with, is judged with the snapshots. */
async function listUnsaved({ saved, baseTree, path }: Subject, files: Checkout): Promise<string[]> {
  const git = await openWorktree(path);
  const staged = await git.records([
    'diff',
    '--cached',
    '-z',
    '--name-only',
    '--ita-invisible-in-index',
    'HEAD',
    '--',
  ]);
  const differing = new Set((await files.uncommitted()).paths);
  const counts = (file: string): boolean => differing.has(file);
  const unsaved = await saved.unsaved(baseTree, await files.currentTree(), counts);
  return [...new Set([...staged, ...unsaved])];
}

async function surveyBranch(subject: BranchSubject): Promise<Item | null> {
  const { git, worktree } = subject;
  const ref = `refs/heads/${worktree.branch}`;
  const tip = await findCommit(git, ref);
  if (tip === null) return null;
  const objection = await objectToBranch(subject, tip);
  if (objection) return { kind: 'branch', where: worktree.branch, ...objection, drop: dropBranch(subject) };
  return {
    kind: 'branch',
    where: worktree.branch,
    measure: async () => 0,
    async remove() {
      // Naming the tip makes git refuse if a commit has just been added.
      await git.text(['update-ref', '-d', ref, tip]);
    },
  };
}

async function objectToBranch(
  { git, history, worktree, path }: BranchSubject,
  tip: string,
): Promise<Objection | null> {
  const { branch } = worktree;
  const holder = await checkedOutAt(git, branch);
  const own = path === null ? null : await findRegistration(git, path);
  if (holder !== null && holder !== own?.folder) return { reason: `${branch} is checked out in ${holder}` };
  if (await history.hasMerged(tip)) return null;
  return { reason: `${branch} has commits that none of your branches has`, look: [logOf(git, branch)] };
}

function logOf(git: Git, commit: string): string {
  return gitCommand(git.folder, 'log', '--patch', commit, '--not', '--exclude=enbanc/*', '--branches');
}

function dropFolder({ git, path }: Subject): string {
  return gitCommand(git.folder, 'worktree', 'remove', '--force', path);
}

function dropBranch({ git, worktree }: BranchSubject): string {
  return gitCommand(git.folder, 'branch', '-D', worktree.branch);
}
