import { amend } from '../gate/amendment.ts';
import { underStandings } from '../gate/baseline.ts';
import { askAboutEmptyChange, candidateOf } from '../gate/candidate.ts';
import { askAboutDisputes } from '../gate/disputes.ts';
import { submit } from '../gate/submission.ts';
import { ProtocolError } from '../protocol-error.ts';
import type { Answer } from '../questions.ts';
import type { Candidate, CandidateOptions } from '../run.ts';
import { amendmentKey, authorOf, isCheckOutput, redChecks } from '../state/queries.ts';
import type { Paths } from '../turn/job.ts';
import type { Candidate as Examined, Submission } from '../vocabulary.ts';
import type { OpenIteration } from './iterations.ts';
import { iterationOf } from './rounds.ts';
import { nextKey, type OpenFork, type Scope } from './scope.ts';
import { step } from './step.ts';

export async function takeCandidate(scope: Scope, how: CandidateOptions): Promise<Candidate> {
  if (how.part || scope.fork) return takePart(scope, how);

  const { execution, checks } = scope.play;
  const key = execution.keys.take(`${scope.path}/candidate`);
  const iteration = await iterationOf(scope, 'candidate');
  requireAtWork(scope, iteration);
  const examined = await candidateOf(execution, key, {
    iteration: iteration.number,
    standings: how.design ? [] : checks,
    base: scope.base,
    since: how.since,
    isDesign: how.design || undefined,
    isExisting: scope.play.change !== null && scope.play.iterations.lastAuthor === null && !how.design,
  });
  iteration.candidateKey = key;

  const candidate = forProtocol(key, examined);
  const mayBeEmpty =
    how.design || examined.isExisting || (how.mayBeEmpty ?? execution.state.plan.allowEmptyChange);
  if (!mayBeEmpty) await requireChange(scope, candidate, how.claim);
  return candidate;
}

export async function requireChange(scope: Scope, candidate: Candidate, claim?: string): Promise<void> {
  const { execution, iterations } = scope.play;
  const examined = recorded(scope, candidate);
  if (!examined.empty || execution.state.plan.allowEmptyChange) return;
  if (isPart(examined)) {
    const { task, lastAuthor: last } = scope.fork ?? {};
    if (task)
      await askAboutEmptyChange(execution, candidate.key, last?.role ?? null, claim ?? last?.reply ?? '');
    return;
  }

  const last = iterations.lastAuthor?.iteration === examined.iteration ? iterations.lastAuthor : null;
  const { role, part } = authorOf(execution.state);
  const author = last?.role ?? (part === 'author' ? role : null);
  await askAboutEmptyChange(execution, candidate.key, author, claim ?? last?.reply ?? '');
}

export async function amendCandidate(
  scope: Scope,
  candidate: Candidate,
  mayWrite: Paths,
): Promise<Candidate> {
  const { execution, checks } = scope.play;
  const reviewed = recorded(scope, candidate);
  if (isPart(reviewed)) throw new ProtocolError('amend() takes a candidate of the checkout.');
  const key = amendmentKey(candidate.key);
  const amended = await amend(execution, key, reviewed, { standings: checks, base: scope.base, mayWrite });
  if (amended === reviewed) return candidate;
  (scope.play.iterations.latest as OpenIteration).candidateKey = key;
  return forProtocol(key, amended);
}

export function runChecks(scope: Scope): Promise<Candidate['checks']> {
  const { execution, checks } = scope.play;
  const { workspace } = execution.ports;
  const { fork } = scope;
  return step(execution, nextKey(scope, 'check'), async () => {
    if (fork)
      return underStandings(await workspace.inFork(fork.worktree).runChecks(execution.signal), checks);
    execution.record({ type: 'checks.started', iteration: execution.state.iteration });
    const results = underStandings(await workspace.runChecks(execution.signal), checks);
    execution.record({ type: 'checks.finished', checks: results });
    return results;
  });
}

export function adopt(scope: Scope, candidate: Candidate): Promise<{ conflicts: string[] }> {
  const { execution } = scope.play;
  const { workspace } = execution.ports;
  const part = recorded(scope, candidate);
  if (scope.fork || !isPart(part)) {
    throw new ProtocolError(
      "adopt() brings a fork's candidate into the checkout. Call it on the round or the run.",
    );
  }
  return step(execution, nextKey(scope, 'adopt'), async () => {
    const isWork = (path: string): boolean => !isCheckOutput(part, path);
    const { conflicts } = await workspace.commits.merge(part.base.commit, part.commit, isWork);
    if (conflicts.length > 0) return { conflicts };
    const tree = await workspace.currentTree();
    execution.record({ type: 'submission.adopted', key: part.key }, { type: 'files.noted', tree });
    return { conflicts };
  });
}

/** A candidate as the journal has it, whatever the protocol has done to its copy. */
export function recorded(scope: Scope, candidate: Candidate): Examined | Submission {
  const { execution, iterations } = scope.play;
  const part = execution.state.submissions.get(candidate?.key);
  if (part) return part;
  const { latest } = iterations;
  const whole = latest?.candidateKey === candidate?.key && execution.finished<Examined>(candidate.key);
  if (!whole || scope.fork) {
    throw new ProtocolError(
      'That is not the latest candidate here. Pass what the last candidate() or amend() returned.',
    );
  }
  return whole.result;
}

export function isPart(candidate: Examined | Submission): candidate is Submission {
  return 'key' in candidate;
}

async function takePart(scope: Scope, how: CandidateOptions): Promise<Candidate> {
  const { execution, checks } = scope.play;
  const { state } = execution;
  const { part, design } = how;
  const key = nextKey(scope, 'candidate');
  await iterationOf(scope, 'turn');
  if (part) return forProtocol(key, await submit(execution, key, part));

  const { label, worktree, conflicts, task, lastAuthor } = scope.fork as OpenFork;
  const offer = {
    label,
    worktree,
    conflicts,
    standings: design ? [] : checks,
    isDesign: design,
    kept: task?.list() ?? null,
  };
  const examined = await submit(execution, key, offer);
  await askAboutDisputes(execution, key, examined, lastAuthor?.role);
  // The answer is in the journal, where the waiver itself might also have come later.
  const isWaived = ({ id }: { id: string }): boolean =>
    execution.finished<Answer>(`${key}/disputed/${id}`)?.result.choice === 'waive';
  if (examined.disputes?.some(isWaived)) return takePart(scope, how);

  const candidate = forProtocol(key, examined);
  if (!(design || (how.mayBeEmpty ?? state.plan.allowEmptyChange)))
    await requireChange(scope, candidate, how.claim);
  return candidate;
}

function requireAtWork({ play }: Scope, iteration: OpenIteration): void {
  if (iteration.gate)
    throw new ProtocolError('This round has had its gate. Take the next candidate in a new round.');
  if (iteration !== play.iterations.latest) {
    throw new ProtocolError(
      'A later round has begun, and only the latest can have a candidate. Use a fork for parallel work.',
    );
  }
}

function forProtocol(key: string, examined: Examined): Candidate {
  return { ...structuredClone(examined), key, green: redChecks(examined).length === 0 };
}
