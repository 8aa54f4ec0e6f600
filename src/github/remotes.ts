import { UsageError } from '../base/errors.ts';
import { Git } from '../workspace/git/git.ts';
import { type Address, addressInEnvironment, isSameAddress, readAddress } from './address.ts';

export type Remote = {
  name: string;
  address: Address | null;
  /** What `gh repo set-default` has noted on it: `base`, or another repository's `OWNER/NAME`. */
  ghDefault: string | null;
};

/** `readFrom` is the name or URL under which git lists and fetches what was pushed. */
export type PushRemote = { name: string; address: Address | null; readFrom: string };

/** The remotes, in the order that git prefers them: the branch's own, `origin`, the rest. */
export async function listRemotes(root: string, branch: string | null = null): Promise<Remote[]> {
  const git = new Git(root);
  const current = branch ?? (await git.text(['branch', '--show-current']));
  const names = (await git.text(['remote'])).split('\n').filter(Boolean);
  const preferred = [await git.setting(`branch.${current}.remote`), 'origin'].flatMap((name) =>
    name !== null && names.includes(name) ? name : [],
  );
  return Promise.all(
    [...new Set([...preferred, ...names])].map(async (name) => ({
      name,
      address: await addressOf(git, await firstUrl(git, `remote.${name}.url`)),
      ghDefault: await git.setting(`remote.${name}.gh-resolved`),
    })),
  );
}

/** The repository that has the pull requests. A remote called `upstream` is not preferred, lest one be opened there by surprise. */
export async function chooseRepository(root: string, remotes: Remote[]): Promise<Address> {
  const named = await addressInEnvironment();
  if (named) return named;
  const hosted = remotes.filter(({ address }) => address !== null);
  const { address, ghDefault } =
    hosted.find((remote) => remote.ghDefault) ??
    hosted.find((remote) => isKnownAsGitHub(remote.address?.host)) ??
    hosted[0] ??
    {};
  if (!address) throw noRemote(root);
  return ghDefault?.includes('/') ? { ...address, repository: ghDefault } : address;
}

/** The name under which git fetches from the repository, or else its URL. */
export function fetchSource(remotes: Remote[], address: Address, url: string): string {
  const [first] = remotes;
  // A remote with no address, such as a mirror on disk, is taken for the repository that GH_REPO names.
  const mirror = first?.address === null ? first : undefined;
  return (remotes.find((remote) => isSameAddress(remote.address, address)) ?? mirror)?.name ?? url;
}

/** Where `git push` would send the branch. */
export async function choosePushRemote(
  root: string,
  remotes: Remote[],
  branch: string | null,
): Promise<PushRemote> {
  const git = new Git(root);
  const configured =
    (branch && (await git.setting(`branch.${branch}.pushRemote`))) ??
    (await git.setting('remote.pushDefault'));
  const remote = remotes.find(({ name }) => name === configured) ?? remotes[0];
  if (!remote) throw noRemote(root);
  const pushUrl = await firstUrl(git, `remote.${remote.name}.pushurl`);
  if (pushUrl === null) return { name: remote.name, address: remote.address, readFrom: remote.name };
  return { name: remote.name, address: await addressOf(git, pushUrl), readFrom: pushUrl };
}

async function firstUrl(git: Git, key: string): Promise<string | null> {
  const { output } = await git.attempt(['config', '--get-all', key]);
  return output.toString().split('\n')[0] || null;
}

/** `insteadOf` often leads to a mirror, so it counts only for a shorthand such as `gh:OWNER/NAME`. */
async function addressOf(git: Git, url: string | null): Promise<Address | null> {
  if (url === null) return null;
  const address = await readAddress(url);
  if (address?.host.includes('.')) return address;
  const expanded = await git.text(['ls-remote', '--get-url', '--', url]);
  return expanded === url ? address : ((await readAddress(expanded)) ?? address);
}

function isKnownAsGitHub(host = ''): boolean {
  return host === process.env.GH_HOST || /github|\.ghe\.com$/.test(host);
}

function noRemote(root: string): UsageError {
  return new UsageError(
    `${root} has no remote on GitHub. Add one with \`git remote add origin https://github.com/OWNER/NAME.git\`.`,
  );
}
