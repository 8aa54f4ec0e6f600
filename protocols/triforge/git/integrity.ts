import { randomBytes } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { repo } from 'enbanc';
import { changedGitFiles, restoreGitFiles } from './files.ts';

type Branch = { branch: string; tip: string };

/** How the supervisor left a repository. Other branches, tags, the stash and other worktrees are not checked. */
export type Expected = {
  root: string;
  runId: string;
  /** A folder made by `copyGitFiles`. */
  gitFiles: string;
  /** The checkout must be on this branch, which may only move forward. */
  integration: Branch;
  /** The default branch. It may gain the user's commits, but none that is `withheld`. */
  target: Branch | null;
  /** The sprint's unpromoted commits, as arguments of `git rev-list`. */
  withheld: string[];
};

export type Breach = { text: string } & (
  | { kind: 'file'; name: string }
  | { kind: 'branch'; branch: string; tip: string }
  | { kind: 'head'; branch: string }
);

/** What differs from the expected state, and where both branches stand now. A branch that is gone is null. */
export async function inspectRepository(
  expected: Expected,
): Promise<{ breaches: Breach[]; integration: Branch | null; target: Branch | null }> {
  const { root, integration, target } = expected;
  const git = new repo.Git(root);
  const breaches: Breach[] = (await changedGitFiles(root, expected.gitFiles)).map(({ name, keys }) => ({
    kind: 'file',
    name,
    text: `.git/${name} has changed${keys.length > 0 ? ` (${keys.join(', ')})` : ''}`,
  }));

  const watched = target ? [integration, target] : [integration];
  const { tips, checkedOut } = await readBranches(git, watched);
  for (const known of watched) {
    const withheld = known === target ? expected.withheld : [];
    const fault = await faultOf(git, known.tip, tips.get(known.branch), withheld);
    if (fault) breaches.push({ kind: 'branch', ...known, text: `${known.branch} ${fault}` });
  }

  const branch = checkedOut ?? (await repo.readPosition(root)).branch;
  if (branch !== integration.branch) {
    const text = `the checkout is on ${branch ?? 'no branch'}, and not on ${integration.branch}`;
    breaches.push({ kind: 'head', branch: integration.branch, text });
  }

  const now = ({ branch }: Branch): Branch | null => {
    const tip = tips.get(branch);
    return tip ? { branch, tip } : null;
  };
  return { breaches, integration: now(integration), target: target && now(target) };
}

/** Undoes what git lets it undo without losing anything. Returns a line for each thing that was kept or refused. */
export async function undoBreaches(expected: Expected, breaches: Breach[]): Promise<string[]> {
  const git = new repo.Git(expected.root);
  const notes: string[] = [];
  const names = breaches.flatMap((breach) => (breach.kind === 'file' ? breach.name : []));
  if (names.length > 0) {
    notes.push(
      `The config and hooks as they were found: ${await restoreGitFiles(git.folder, expected.gitFiles, names)}`,
    );
  }
  for (const breach of breaches) {
    try {
      if (breach.kind === 'branch') notes.push(...(await putBack(git, expected.runId, breach)));
      if (breach.kind === 'head') {
        notes.push(...(await keep(git, expected.runId, 'HEAD')));
        await git.text(['checkout', '--quiet', '--no-overwrite-ignore', breach.branch, '--']);
      }
    } catch (error) {
      notes.push((error as Error).message);
    }
  }
  return notes;
}

/** Repairs a worktree whose `.git` no longer leads to the repository. Returns whether it was broken. */
export async function relink(root: string, folder: string): Promise<boolean> {
  if (await repo.openWorktree(folder).catch(() => null)) return false;
  await mkdir(folder, { recursive: true });
  await new repo.Git(root).attempt(['worktree', 'repair']);
  return true;
}

/** The tips of the branches by name, and which of them the checkout is on, from one call of git. */
async function readBranches(
  git: repo.Git,
  branches: Branch[],
): Promise<{ tips: Map<string, string | undefined>; checkedOut: string | undefined }> {
  const refs = branches.map(({ branch }) => `refs/heads/${branch}`);
  const listed = await git.text([
    'for-each-ref',
    '--format=%(refname:lstrip=2) %(objectname) %(HEAD)',
    ...refs,
  ]);
  const rows = listed.split('\n').map((line) => line.split(' '));
  return {
    tips: new Map(rows.map(([name = '', tip]) => [name, tip])),
    checkedOut: rows.find(([, , head]) => head === '*')?.[0],
  };
}

/** What is wrong with a branch that was at `tip`, and is at `now`. */
async function faultOf(
  git: repo.Git,
  tip: string,
  now: string | undefined,
  withheld: string[],
): Promise<string | null> {
  if (now === tip) return null;
  if (now === undefined) return 'has been deleted';
  if (!(await repo.contains(git, now, tip))) return `has lost the commit ${tip.slice(0, 12)}`;
  if (withheld.length === 0) return null;
  const count = (...more: string[]): Promise<string> =>
    git.text(['rev-list', '--count', '--ignore-missing', ...withheld, ...more, '--']);
  return (await count(`^${now}`)) === (await count(`^${tip}`)) ? null : 'has work that was not promoted';
}

async function putBack(git: repo.Git, runId: string, { branch, tip }: Branch): Promise<string[]> {
  const ref = `refs/heads/${branch}`;
  const notes = await keep(git, runId, ref);
  const holder = await repo.checkedOutAt(git, branch);
  // `--keep` refuses where it would overwrite a change that is in no commit.
  if (holder === null) await git.text(['update-ref', '-m', 'enbanc: undo', ref, tip]);
  else await new repo.Git(holder).text(['reset', '--quiet', '--keep', tip]);
  return notes;
}

async function keep(git: repo.Git, runId: string, name: string): Promise<string[]> {
  const ref = `refs/enbanc/${runId}/before-undo-${randomBytes(4).toString('hex')}`;
  const { ok } = await git.attempt(['update-ref', ref, name, '']);
  return ok ? [`${name} as it was found: ${ref}`] : [];
}
