import { prose, repo } from 'enbanc';
import type { Mailbox } from '../mailbox/folder.ts';
import { parsePlan } from '../mailbox/plan.ts';
import { parseState } from '../mailbox/state.ts';
import { parseVerdict, splitVerdict } from '../mailbox/verdict.ts';
import { type Dispatch, verdictFaults } from '../rules/evaluation.ts';
import { covers, declares } from '../rules/paths.ts';
import { isAtHome } from '../rules/waves.ts';
import type { Settings } from '../settings.ts';
import {
  type Commit,
  commitsIn,
  fileAt,
  RETIREMENT_SUBJECT,
  reachable,
  retirementSubject,
} from './commits.ts';
import { sliceHistories } from './slice-commits.ts';

export interface Shipment extends Dispatch {
  iteration: number;
  /** The mailbox, from the root. */
  path: string;
  /** The mailbox and the repository's other mailboxes. */
  records: string[];
}

/** What git lacks of a SHIP's retirement, in words for the evaluator. `owed` is the work that no commit has yet. */
export async function retirementFaults(
  git: repo.Git,
  mailbox: Mailbox,
  shipment: Shipment,
  owed: string[],
): Promise<string[]> {
  const { ruling, commits, attempt } = parseVerdict(mailbox.read('VERDICT.md'));
  if (ruling?.word !== 'SHIP') return ['VERDICT.md does not start with "VERDICT: SHIP".'];
  if (attempt !== shipment.attempt) return [`VERDICT.md does not say "attempt: ${shipment.attempt}".`];
  if (shipment.pin && !(await reachable(git, shipment.pin))) {
    return [`The graded revision ${shipment.pin} is no longer in the history.`];
  }

  const faults: string[] = [];
  const elsewhere = await otherRepositories(mailbox);
  const unsaved = [...owed, ...elsewhere.flatMap((repository) => repository.owed)];
  if (unsaved.length > 0)
    faults.push(`These are part of the work, and are not committed: ${prose.listed(unsaved)}.`);
  if (commits.length === 0 && shipment.pin) faults.push('VERDICT.md has no "commit: <full sha>" line.');
  const gits = [git, ...elsewhere.map((repository) => repository.git)];
  for (const sha of commits) {
    const found = await Promise.all(gits.map((each) => reachable(each, sha)));
    if (!found.some(Boolean)) faults.push(`VERDICT.md cites ${sha}, which is no commit that HEAD contains.`);
  }
  if (!(await mailboxCommit(git, shipment))) {
    faults.push(`No commit called "${retirementSubject(shipment.iteration)}" holds this verdict.`);
  }
  return faults;
}

/** What is wrong with a SHIP that the run found in its mailbox. Git must confirm it, and nothing may have changed since. */
export async function standingShipFaults(
  git: repo.Git,
  mailbox: Mailbox,
  { mailbox: path, records }: Settings,
): Promise<string[]> {
  const { attempt, pin, iteration } = parseState(mailbox.read('STATE.md'));
  if (!attempt || !pin) return ['STATE.md does not record which evaluation and revision it belongs to.'];
  const graded = await reachable(git, pin);
  if (!graded) return [`The graded revision ${pin} is not in the history.`];

  const shipment = { attempt, pin: graded, iteration: iteration ?? 0, path, records };
  const uncommitted = await repo.uncommittedPaths(git.folder);
  const changedSince = async (sha: string): Promise<string[]> => [
    ...new Set([...(await repo.changedPaths(git, sha, 'HEAD')), ...uncommitted]),
  ];
  const retired = await mailboxCommit(git, shipment);
  const changed = [
    ...(await changedSince(graded)).filter((file) => isProduct(file, records)),
    ...(retired ? await changedSince(retired.sha) : []).filter((file) => file === `${path}/GOAL.md`),
  ];
  return [
    ...(changed.length > 0 ? [`Files have changed since it was graded: ${prose.listed(changed)}.`] : []),
    ...verdictFaults(splitVerdict(mailbox.read('VERDICT.md')).head, shipment, false),
    ...(await retirementFaults(git, mailbox, shipment, [])),
  ];
}

/** The commit that retires the iteration, if it holds this evaluation's SHIP. */
async function mailboxCommit(git: repo.Git, shipment: Shipment): Promise<Commit | null> {
  const commit = (await commitsSince(git, shipment)).find(
    ({ subject }) => Number(RETIREMENT_SUBJECT.exec(subject)?.[1]) === shipment.iteration,
  );
  if (!commit) return null;
  const { ruling, attempt } = parseVerdict(
    (await fileAt(git, commit.sha, `${shipment.path}/VERDICT.md`)) ?? '',
  );
  return ruling?.word === 'SHIP' && attempt === shipment.attempt ? commit : null;
}

/** The repositories that slices name with `repo:`, each with the uncommitted files that its slice declares. */
async function otherRepositories(mailbox: Mailbox): Promise<{ git: repo.Git; owed: string[] }[]> {
  const slices = (parsePlan(mailbox.read('PLAN.md')).slices ?? []).filter((slice) => !isAtHome(slice));
  const repositories = [];
  for (const { slice, git } of slices.length > 0 ? (await sliceHistories(mailbox, slices)).histories : []) {
    if (!git) continue;
    const owed = (await repo.uncommittedPaths(git.folder)).filter((file) => declares(slice.writes, file, ''));
    repositories.push({ git, owed: owed.map((file) => `${slice.repo}/${file}`) });
  }
  return repositories;
}

function commitsSince(git: repo.Git, { pin }: Dispatch): Promise<Commit[]> {
  return commitsIn(git, 'HEAD', ...(pin ? ['--not', pin] : []), '--');
}

function isProduct(file: string, records: string[]): boolean {
  return !records.some((folder) => covers(folder, file));
}
