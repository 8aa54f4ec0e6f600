import { UsageError } from '../base/errors.ts';
import { counted } from '../base/quantities.ts';
import { Git } from '../workspace/git/git.ts';
import type { Destination } from './destination.ts';
import { findMergeBase, isAncestor, shortId } from './history.ts';
import { printable } from './run-unattended.ts';
import { fetchMissing, listBranches, presentCommits } from './transfer.ts';

type Push = { root: string; commit: string; judgedFrom: string | null; branch: string };

const MOST_NAMED = 10;

/** Refuses a push that would fail, lead to no pull request, or publish unjudged work. Gives the remote branch's commit, if it exists. */
export async function checkPush(push: Push, destination: Destination): Promise<string | null> {
  const { root, commit, branch } = push;
  const { base, baseSource, remote } = destination;
  const branches = await listBranches(root, remote.readFrom);
  const baseBranches = baseSource === remote.readFrom ? branches : await listBranches(root, baseSource);
  const target = `${base.default_branch} of ${base.full_name}`;
  const baseTip = baseBranches.get(base.default_branch);
  if (baseTip === undefined) {
    throw new UsageError(
      `${base.full_name} has no branch ${base.default_branch} to open a pull request against. Push that first.`,
    );
  }
  const tip = branches.get(branch) ?? null;
  await fetchMissing(root, baseSource, [baseTip]);
  await fetchMissing(root, remote.readFrom, tip ? [tip] : []);

  if ((await findMergeBase(root, baseTip, commit, `${shortId(commit)} and ${target}`)) === commit) {
    throw new UsageError(`${shortId(commit)} is in ${target} already, so it needs no pull request.`);
  }
  if (tip && !(await isAncestor(root, tip, commit))) {
    throw new UsageError(
      `${branch} on ${remote.name} has moved to ${shortId(tip)}, which ${shortId(commit)} does not contain. Nothing was pushed. Run \`git pull --rebase ${remote.name} ${branch}\`, have the result reviewed, then try again.`,
    );
  }
  await refuseUnjudged(push, destination, branches, [...baseBranches.values()]);
  return tip;
}

async function refuseUnjudged(
  { root, commit, judgedFrom }: Push,
  { remote }: Destination,
  branches: Map<string, string>,
  baseTips: string[],
): Promise<void> {
  if (judgedFrom === null) return;
  const git = new Git(root);
  const lines = async (args: string[], input?: string): Promise<string[]> =>
    (await git.text(args, { input })).split('\n').filter(Boolean);
  const findUnjudged = async (): Promise<string[]> => {
    const published = await presentCommits(root, [...branches.values(), ...baseTips]);
    const input = published.map((tip) => `^${tip}\n`).join('');
    const sent = new Set(await lines(['rev-list', commit, '--stdin'], input));
    return (await lines(['rev-list', judgedFrom, '--stdin'], input)).filter((each) => sent.has(each));
  };
  const oldest = (await findUnjudged()).at(-1);
  if (oldest === undefined) return;

  // A remote branch that had those commits may have moved on since the last fetch, and have them still.
  const prefix = `refs/remotes/${remote.name}/`;
  const refs = await lines(['for-each-ref', '--format=%(refname)', `--contains=${oldest}`, prefix]);
  const tips = refs.flatMap((ref) => branches.get(ref.slice(prefix.length)) ?? []);
  await fetchMissing(root, remote.readFrom, tips);
  const unjudged = await findUnjudged();
  if (unjudged.length === 0) return;

  const format = ['--no-walk=unsorted', '--no-show-signature', '--format=  %h %s'];
  const named = await lines(['log', ...format, ...unjudged.slice(0, MOST_NAMED), '--']);
  if (unjudged.length > MOST_NAMED) named.push(`  and ${unjudged.length - MOST_NAMED} more`);
  throw new UsageError(
    `The push would also publish ${counted(unjudged.length, 'commit')} that nobody judged, and that ${remote.name} does not have:\n${printable(named.join('\n'))}\nNothing was pushed. Push that work yourself first, or have the whole branch judged with \`enbanc review\`.`,
  );
}
