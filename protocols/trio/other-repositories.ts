import { relative } from 'node:path';
import { type Candidate, prose } from 'enbanc';
import { sliceHistories } from './history/slice-commits.ts';
import { type Loop, step } from './iteration.ts';
import { parsePlan, type Slice } from './mailbox/plan.ts';
import { isCodeChanging } from './rules/paths.ts';
import { isAtHome } from './rules/waves.ts';

/**
 * Work in another repository is in no snapshot, so no gate has seen its diff or looked for tampering in it. Only the
 * operator can let it ship. Returns why it may not, or null.
 */
export async function askAboutOtherRepositories(loop: Loop, candidate: Candidate): Promise<string | null> {
  const slices = (parsePlan(loop.progress.plan).slices ?? []).filter((slice) => !isAtHome(slice));
  if (slices.length === 0) return null;
  const unseen = await step(loop, 'other-repositories', ({ root }) =>
    unseenWork(loop, slices, root, candidate),
  );
  if (unseen.length === 0) return null;

  const names = prose.listed([...new Set(unseen.map(({ name }) => name))]);
  const { choice } = await loop.scope.ask(
    `The work would ship, but its changes in another repository were in no diff that was judged: ${names}.`,
    { allow: 'Allow it, and ship', 'send-back': 'Send the work back' },
    { kind: 'other-repository', detail: unseen.map(({ line }) => line).join('\n') },
  );
  return choice === 'allow' ? null : `the operator did not allow the work in ${names}`;
}

async function unseenWork(
  { mailbox, plannedAt }: Loop,
  slices: Slice[],
  root: string,
  { files }: Candidate,
): Promise<{ name: string; line: string }[]> {
  const { histories, mailboxPath } = await sliceHistories(mailbox, slices, plannedAt);
  return histories.flatMap(({ slice, git, commits }) => {
    // `repo:` may also name a folder of this repository, or a submodule, whose files are in the diff.
    const folder = git && relative(root, git.folder);
    const isSeen = folder === '' || files.some(({ path }) => folder && path.startsWith(`${folder}/`));
    if (isSeen || (commits.length === 0 && !isCodeChanging(slice, mailboxPath))) return [];
    const shas = commits.map((sha) => sha.slice(0, 12)).join(' ') || 'no commit';
    return { name: slice.repo, line: `slice ${slice.id} in ${git?.folder ?? slice.repo}: ${shas}` };
  });
}
