import { z } from 'zod';
import { UsageError } from '../base/errors.ts';
import { type Api, hasStatus } from './api.ts';

const commitSchema = z.string().regex(/^[0-9a-f]{40,64}$/);
const repositorySchema = z.object({ full_name: z.string(), clone_url: z.string() });

/** A pull request, as both the REST API and a workflow's event give it. */
export const pullSchema = z.object({
  number: z.number(),
  html_url: z.url(),
  state: z.string(),
  merged_at: z.string().nullish(),
  title: z.string(),
  body: z.string().nullable(),
  /** `repo` is null once a fork has been deleted. */
  head: z.object({ sha: commitSchema, ref: z.string(), repo: repositorySchema.nullable() }),
  base: z.object({ sha: commitSchema, ref: z.string(), repo: repositorySchema }),
});
export type Pull = z.infer<typeof pullSchema>;

export async function readPull(api: Api, repository: string, number: number): Promise<Pull> {
  try {
    return await api.get(`repos/${repository}/pulls/${number}`, pullSchema);
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
    throw new UsageError(
      `${api.host}/${repository} has no pull request #${number} that this login can see. \`gh pr list\` shows the open ones, and \`gh repo set-default\` chooses another repository.`,
    );
  }
}

export function requireOpen(pull: Pull): void {
  if (pull.state === 'open') return;
  throw new UsageError(
    pull.merged_at
      ? `${pull.html_url} has been merged. To review it all the same, name its commit with --commit.`
      : `${pull.html_url} is closed. Reopen it, then try again.`,
  );
}
