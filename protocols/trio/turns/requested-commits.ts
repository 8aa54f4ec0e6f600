import { repo } from 'enbanc';
import { parsePlan } from '../mailbox/plan.ts';
import { covers, declares } from '../rules/paths.ts';
import { log, type Sitting, step } from '../sitting.ts';

const REQUEST = /^[\s>*`-]*COMMIT:[\s*`]*(.+?)[\s`]*$/gim;
const SLICE_SUBJECT = /^slice\(([a-z0-9-]+)\): \S/;

export interface SliceCommit {
  slice: string;
  sha: string;
}

/** The subjects that a result asks for, each on a line that starts `COMMIT:`. */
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
export async function makeRequestedCommits(
  sitting: Sitting,
  name: string,
  reply: string,
  treeMemo: string,
): Promise<SliceCommit[]> {
  const { run, mailbox, settings, iteration } = sitting;
  const requests = sliceRequestsIn(reply);
  if (requests.length === 0) return [];
  return step(sitting, `${name}/commits`, async (world) => {
    const slices = parsePlan(mailbox.read('PLAN.md')).slices ?? [];
    const tree = await world.currentTree();
    const touched = repo.pathsOf(await world.changes(world.recall<string>(treeMemo) ?? tree, tree));
    const made: SliceCommit[] = [];
    for (const [index, { slice, subject }] of requests.entries()) {
      const writes = slices.find(({ id }) => id === slice)?.writes ?? [];
      const own = index === requests.length - 1 ? [...writes, ...touched] : writes;
      const { commit: sha, refusal } = await world.commit({
        message: subject,
        // With the tree, since a turn that was sent back asks under the same name for other files.
        id: `${run.id}/${iteration.number}/${name}/${index + 1}/${tree.slice(0, 12)}`,
        includes: (path) => !covers(settings.mailbox, path) && declares(own, path, settings.mailbox),
      });
      if (sha) made.push({ slice, sha });
      else
        log(
          sitting,
          refusal ? `${refusal.command} refused "${subject}"` : `nothing to commit for "${subject}"`,
        );
    }
    return made;
  });
}
