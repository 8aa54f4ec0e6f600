import { basename, resolve } from 'node:path';
import { repo, UsageError, z } from 'enbanc';
import { commitGate, committedSlices } from '../history/commit-gate.ts';
import { DEFAULT_MAILBOX, isFolder, Mailbox, mailboxesIn } from '../mailbox/folder.ts';
import { type Survey, survey } from '../mailbox/survey.ts';

/** The flags that every verb takes. */
export const mailboxFlags = z.object({
  mailbox: z
    .string()
    .optional()
    .describe('the folder of the loop’s files (default: loop)')
    .meta({ valueName: 'dir' }),
  json: z.boolean().optional().describe('print JSON'),
});

/** The mailboxes in a folder. With none named: those here, or else those at the repository's root. */
export async function findMailboxes(named: string | undefined): Promise<Mailbox[]> {
  const folder = resolve(named ?? '.');
  if (!isFolder(folder))
    throw new UsageError(`There is no folder ${folder}. Name a mailbox, or a folder that holds one.`);
  const here = mailboxesIn(folder);
  const root =
    here.length === 0 && named === undefined ? (await repo.findRepository(folder))?.root : undefined;
  return (root ? mailboxesIn(root) : here).map((found) => new Mailbox(found));
}

export async function chooseMailbox(named: string | undefined): Promise<Mailbox> {
  const found = await findMailboxes(named);
  const chosen =
    found.length === 1 ? found[0] : found.find(({ folder }) => basename(folder) === DEFAULT_MAILBOX);
  if (chosen) return chosen;
  if (found.length > 1) {
    throw new UsageError(
      `There are several mailboxes. Name one of: ${found.map(({ folder }) => basename(folder)).join(', ')}.`,
    );
  }
  if (named !== undefined) return new Mailbox(resolve(named));
  throw new UsageError('There is no mailbox here. Make one with `enbanc trio init "your goal"`.');
}

/** Where git fails, the mailbox is read all the same, as if no slice had a commit. */
export async function surveyWithCommits(mailbox: Mailbox): Promise<Survey> {
  return survey(mailbox, await commitGate(mailbox).then(committedSlices, () => []));
}
