import { listed } from '../../../engine/quantities.ts';
import type { Git } from '../../../workspace/git.ts';
import type { Mailbox } from '../mailbox/folder.ts';
import { parsePlan } from '../mailbox/plan.ts';
import { parseState } from '../mailbox/state.ts';
import { parseVerdict, splitVerdict } from '../mailbox/verdict.ts';
import { type Dispatch, verdictFaults } from '../rules/evaluation.ts';
import { covers } from '../rules/paths.ts';
import { isAtHome } from '../rules/waves.ts';
import type { Settings } from '../settings.ts';
import {
  commitsIn,
  fileAt,
  filesTouched,
  RETIREMENT_SUBJECT,
  reachable,
  retirementSubject,
  uncommitted,
} from './commits.ts';

export interface Shipment extends Dispatch {
  iteration: number;
  /** The mailbox, from the root. */
  path: string;
  /** That and the repository's other mailboxes. */
  records: string[];
  /** What the checks write, which nobody needs to commit. */
  generated: string[];
}

/** What git lacks of a SHIP's retirement, in words for the evaluator. Empty when it is complete. */
export async function retirementFaults(git: Git, mailbox: Mailbox, shipment: Shipment): Promise<string[]> {
  const text = mailbox.read('VERDICT.md');
  const { ruling, commits, attempt } = parseVerdict(text);
  if (ruling?.word !== 'SHIP') return ['VERDICT.md does not start with "VERDICT: SHIP".'];
  if (attempt !== shipment.attempt) return [`VERDICT.md does not say "attempt: ${shipment.attempt}".`];
  if (shipment.pin && !(await reachable(git, shipment.pin))) {
    return [`The graded revision ${shipment.pin} is no longer in the history.`];
  }

  const faults: string[] = [];
  const { owed, foreign } = await leftovers(git, mailbox, shipment);
  const since = await commitsIn(git, 'HEAD', ...(shipment.pin ? ['--not', shipment.pin] : []), '--');
  const touched = await filesTouched(
    git,
    since.map(({ sha }) => sha),
  );
  const unlike = foreign.filter((path) => touched.includes(path));
  if (owed.length > 0) faults.push(`These belong to slices, and are not committed: ${listed(owed)}.`);
  if (unlike.length > 0) faults.push(`These were committed other than as graded: ${listed(unlike)}.`);

  if (commits.length === 0 && shipment.pin) faults.push('VERDICT.md has no "commit: <full sha>" line.');
  for (const sha of commits) {
    if (!(await reachable(git, sha)))
      faults.push(`VERDICT.md cites ${sha}, which is no commit that HEAD contains.`);
  }
  const mailboxCommit = since.find(
    ({ subject }) => Number(RETIREMENT_SUBJECT.exec(subject)?.[1]) === shipment.iteration,
  );
  const committed =
    mailboxCommit &&
    parseVerdict((await fileAt(git, mailboxCommit.sha, `${shipment.path}/VERDICT.md`)) ?? '');
  if (committed?.ruling?.word !== 'SHIP' || committed.attempt !== attempt) {
    faults.push(`No commit called "${retirementSubject(shipment.iteration)}" holds this verdict.`);
  }
  return faults;
}

/** Uncommitted product files: those that a slice declares, and those that stay as they are. */
export async function leftovers(
  git: Git,
  mailbox: Mailbox,
  { records, generated }: Pick<Shipment, 'records' | 'generated'>,
): Promise<{ owed: string[]; foreign: string[] }> {
  const slices = parsePlan(mailbox.read('PLAN.md')).slices ?? [];
  const declared = slices.filter(isAtHome).flatMap(({ writes }) => writes);
  const paths = (await uncommitted(git)).filter(
    (file) => isProduct(file, records) && !generated.includes(file),
  );
  const owed = paths.filter((file) => declared.some((entry) => covers(entry, file)));
  return { owed, foreign: paths.filter((file) => !owed.includes(file)) };
}

/** For a SHIP that no journal vouches for: all must follow from the mailbox and git, and nothing may have changed. */
export async function standingShipFaults(
  git: Git,
  mailbox: Mailbox,
  { mailbox: path, records }: Settings,
): Promise<string[]> {
  const { attempt, pin, iteration } = parseState(mailbox.read('STATE.md'));
  if (!attempt || !pin) return ['STATE.md does not record which evaluation and revision it belongs to.'];
  const graded = await reachable(git, pin);
  if (!graded) return [`The graded revision ${pin} is not in the history.`];

  const shipment = { attempt, pin: graded, iteration: iteration ?? 0, path, records, generated: [] };
  const committed = await git.records([
    'diff-tree',
    '-r',
    '-z',
    '--name-only',
    '--no-renames',
    graded,
    'HEAD',
  ]);
  const changed = [...committed, ...(await uncommitted(git))].filter((file) => isProduct(file, records));
  return [
    ...(changed.length > 0
      ? [`Files have changed since it was graded: ${listed([...new Set(changed)])}.`]
      : []),
    ...verdictFaults(splitVerdict(mailbox.read('VERDICT.md')).head, shipment, false),
    ...(await retirementFaults(git, mailbox, shipment)),
  ];
}

function isProduct(file: string, records: string[]): boolean {
  return !records.some((folder) => covers(folder, file));
}
