import { repo } from 'enbanc';

/** From the integration branch, on which the checkout at `root` is, to the branch that is to get its work. */
export type Route = { root: string; branch: string; target: string };

/** What a promotion would bring to its target. */
export type Survey = {
  /** The latest commit that both branches have. */
  fork: string;
  commits: { id: string; subject: string }[];
  paths: string[];
};

/** `moved`: the integration branch has a commit that was not expected. */
export type CatchUp =
  { kind: 'ready'; tip: string } | { kind: 'moved' } | { kind: 'conflict'; paths: string[] };

export async function surveyPromotion(root: string, target: string, tip: string): Promise<Survey> {
  const git = new repo.Git(root);
  const targetTip = await repo.tipOf(git, target);
  const shared = targetTip && (await git.attempt(['merge-base', targetTip, tip])).output.toString().trim();
  const fork = shared || (await git.text(['mktree']));
  const log = [
    'log',
    '-z',
    '--no-show-signature',
    '--format=%H %s',
    tip,
    ...(targetTip ? [`^${targetTip}`] : []),
  ];
  const commits = (await git.records([...log, '--'])).map((line) => ({
    id: line.slice(0, tip.length),
    subject: line.slice(tip.length + 1),
  }));
  return { fork, commits, paths: await repo.changedPaths(git, fork, tip) };
}

/**
 * Merges what the target has gained into the integration branch, so that the result can be checked before the
 * target moves. A conflict changes nothing. `tip` is where the branch stood before, so a second call finds its own merge.
 */
export async function catchUp({ root, branch, target }: Route, tip: string): Promise<CatchUp> {
  const git = new repo.Git(root);
  // A resume may come long after the last integrity check.
  if ((await repo.readPosition(root)).branch !== branch) {
    throw new Error(
      `The checkout has left the integration branch. Run \`git switch ${branch}\`, then try again.`,
    );
  }
  const targetTip = await repo.tipOf(git, target);
  const now = await git.text(['rev-parse', `refs/heads/${branch}`]);
  if (targetTip === null || (await repo.contains(git, tip, targetTip))) {
    return now === tip ? { kind: 'ready', tip } : { kind: 'moved' };
  }

  const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', targetTip, tip];
  const result = await git.attempt(args);
  const [tree, ...paths] = repo.splitRecords(result.output);
  if (!tree) throw git.failure(args, result);
  if (now !== tip) {
    const made = await git.text(['log', '-1', '--no-show-signature', '--format=%T %P', now, '--']);
    return result.ok && made === `${tree} ${targetTip} ${tip}`
      ? { kind: 'ready', tip: now }
      : { kind: 'moved' };
  }
  if (!result.ok) return { kind: 'conflict', paths };

  const isSigned = (await git.setting('commit.gpgSign', '--type=bool')) === 'true';
  const merge = await repo.writeCommit(
    git,
    tree,
    [targetTip, tip],
    `Merge branch '${branch}' into ${target}`,
    {
      isSigned,
    },
  );
  await fastForward(git, merge);
  return { kind: 'ready', tip: merge };
}

/**
 * Moves the target forward to `tip`, and puts the checkout on it. False when the target has moved on meanwhile,
 * and then nothing has changed. It is safe to call again.
 */
export async function moveTarget({ root, branch, target }: Route, tip: string): Promise<boolean> {
  const git = new repo.Git(root);
  const targetTip = await repo.tipOf(git, target);
  const holder = await repo.checkedOutAt(git, target);
  if (targetTip === null || !(await repo.contains(git, targetTip, tip))) {
    if (targetTip !== null && !(await repo.contains(git, tip, targetTip))) return false;
    if (holder !== null) await fastForward(new repo.Git(holder), tip);
    else
      await git.text(['update-ref', '-m', 'enbanc: promotion', `refs/heads/${target}`, tip, targetTip ?? '']);
  }

  const isLevel = (await repo.tipOf(git, target)) === tip && (await repo.tipOf(git, branch)) === tip;
  if (isLevel && holder === null && (await repo.checkedOutAt(git, branch)) === git.folder) {
    await repo.pointHeadAt(git, target);
  }
  if (isLevel && (await repo.checkedOutAt(git, branch)) === null) {
    await git.text(['update-ref', '-d', `refs/heads/${branch}`, tip]);
  }
  return true;
}

/** Git refuses where that would overwrite a file that is in no commit. */
async function fastForward(git: repo.Git, commit: string): Promise<void> {
  await git.text(['merge', '--quiet', '--ff-only', '--no-autostash', '--no-overwrite-ignore', commit]);
}
