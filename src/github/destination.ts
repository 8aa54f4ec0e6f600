import { z } from 'zod';
import { UsageError } from '../base/errors.ts';
import { isSameAddress } from './address.ts';
import { Api, hasStatus } from './api.ts';
import { choosePushRemote, chooseRepository, fetchSource, listRemotes, type PushRemote } from './remotes.ts';

const repositorySchema = z.object({
  full_name: z.string(),
  clone_url: z.string(),
  default_branch: z.string(),
  archived: z.boolean(),
  /** The first repository in a fork's line. */
  source: z.object({ full_name: z.string() }).optional(),
});
type Repository = z.infer<typeof repositorySchema>;

/** Where a branch goes. `base` gets the pull request and `head` the push; they differ for a fork. */
export type Destination = {
  api: Api;
  base: Repository;
  head: Repository;
  /** The name or URL under which git reads `base`. */
  baseSource: string;
  remote: PushRemote;
};

export async function findDestination(root: string, branch: string | null): Promise<Destination> {
  const remotes = await listRemotes(root, branch);
  const address = await chooseRepository(root, remotes);
  const remote = await choosePushRemote(root, remotes, branch);
  const api = await Api.connect(address.host);
  const base = await readRepository(api, address.repository);
  if (base.archived) {
    throw new UsageError(`${base.full_name} is archived, and takes no pull request. Unarchive it first.`);
  }

  // Only GH_REPO can vouch for a remote whose URL names no repository.
  const pushed = remote.address ?? (process.env.GH_REPO ? address : null);
  if (isSameAddress(pushed, address)) return { api, base, head: base, baseSource: remote.readFrom, remote };
  const head = pushed?.host === address.host ? await readRepository(api, pushed.repository) : null;
  if (!head || (head.source ?? head).full_name !== (base.source ?? base).full_name) {
    throw new UsageError(
      `git pushes to the remote ${remote.name}, which is neither ${base.full_name} nor a fork of it. Name the right one with \`git config remote.pushDefault NAME\`, or choose another repository with \`gh repo set-default\`.`,
    );
  }
  return { api, base, head, baseSource: fetchSource(remotes, address, base.clone_url), remote };
}

async function readRepository(api: Api, repository: string): Promise<Repository> {
  try {
    return await api.get(`repos/${repository}`, repositorySchema);
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
    throw new UsageError(
      `${api.host} has no repository ${repository} that this login can see. Check \`git remote -v\` and \`gh auth status\`.`,
    );
  }
}
