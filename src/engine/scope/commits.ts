import { listed } from '../../base/quantities.ts';
import { baseOf } from '../gate/baseline.ts';
import type { CommitRequest } from '../ports.ts';
import { type Answer, CHOICES, type Choice } from '../questions.ts';
import { isCheckOutput, pathsOf, takenAlong } from '../state/queries.ts';
import type { Candidate, CheckResult } from '../vocabulary.ts';
import type { Execution } from './execution.ts';
import { NeedsAnswer } from './step.ts';

/** `commit` is null when there was nothing to commit, or a hook refused the files: that is the `refusal`. */
export interface Committed {
  commit: string | null;
  refusal: CheckResult | null;
}

/** The one way in which a protocol commits. What only the operator can settle is asked before any of these returns. */
export interface Commits {
  /** Commits the run's changes on HEAD, and none of the operator's. */
  commit(request: CommitRequest): Promise<Committed>;
  /** Adds a builder's work to the files, and commits it. A conflict or a refusal changes nothing. */
  land(
    request: CommitRequest & { base: string; commit: string },
  ): Promise<Committed & { conflicts: string[] }>;
  /** Where the files differ from HEAD: by the run's own changes, and by the operator's. */
  uncommitted(): Promise<{ work: string[]; operators: string[] }>;
  /** What has changed since a candidate, but for the doings of the checks and of the user's hooks. */
  changedSince(candidate: Candidate): Promise<string[]>;
  /** Where HEAD is not the candidate that passed, runs the checks on HEAD. Returns the first that is red. */
  checkCommitted(
    candidate: Candidate,
    request: Pick<CommitRequest, 'id' | 'branch'>,
  ): Promise<CheckResult | null>;
}

type Ask = (topic: string, text: string, detail: string, choices: Choice[]) => Answer;

/** Hooks that refuse the files this often in a row want something that the authors cannot give. */
const MOST_REFUSALS = 3;
const SEND_BACK: Choice = { id: 'send-back', label: 'Send the work back to its author' };
const TAKE_ALONG: Choice = { id: 'take-along', label: 'Commit my changes to those files too' };

export function commitsOf(execution: Execution, stepKey: string): Commits {
  const { commits } = execution.ports.workspace;
  const ask = askerFor(execution, stepKey);
  return {
    commit: (request) => commit(execution, ask, request),
    land: (request) => land(execution, ask, request),
    uncommitted: () => commits.uncommitted(),
    changedSince: (candidate) => changedSince(execution, candidate),
    checkCommitted: (candidate, request) => checkCommitted(execution, ask, candidate, request),
  };
}

/** A step runs again after each answer, so its nth question on a topic gets the nth answer on it. */
function askerFor(execution: Execution, stepKey: string): Ask {
  const times = new Map<string, number>();
  return (topic, text, detail, choices) => {
    times.set(topic, (times.get(topic) ?? 0) + 1);
    const key = `${stepKey}/asks/${topic}-${times.get(topic)}`;
    const answered = execution.finished<Answer>(key);
    if (answered) return answered.result;
    throw new NeedsAnswer({
      key,
      kind: 'commit',
      text,
      detail,
      role: null,
      choices: [...choices, CHOICES.stop],
    });
  };
}

async function commit(execution: Execution, ask: Ask, asked: CommitRequest): Promise<Committed> {
  const { commits } = execution.ports.workspace;
  const earlier = await commits.findEarlierTry(asked.id);
  if (earlier) return { commit: earlier, refusal: null };

  const request = { ...asked };
  let leaveOut: string[] = [];
  for (;;) {
    await requireBranch(execution, ask, request.branch);
    const attempt = await commits.commit(request, leaveOut, execution.signal);
    const subject = request.message.split('\n', 1).join('');
    switch (attempt.kind) {
      case 'committed': {
        const { commit, rewritten } = attempt;
        if (commit) execution.log.record({ type: 'commit.made', commit, subject, rewritten });
        return { commit, refusal: null };
      }
      case 'entangled':
        if (request.isInterim || !mayTakeAlong(execution, ask, attempt.paths)) leaveOut = attempt.paths;
        break;
      case 'subject-refused': {
        const another: Choice = { id: 'subject', label: 'Commit with another subject', needs: 'text' };
        const text = `Your commit-msg hook refuses the subject "${subject}".`;
        const answer = ask('subject', text, attempt.check.output, [another, CHOICES.retry]);
        if (answer.choice === another.id)
          request.message = answer.text + request.message.slice(subject.length);
        break;
      }
      case 'failed':
        ask('failed', `git could not make or sign the commit "${subject}".`, attempt.check.output, [
          CHOICES.retry,
        ]);
        break;
      case 'files-refused': {
        const { check } = attempt;
        const isDue = (execution.state.commitRefusals.length + 1) % MOST_REFUSALS === 0;
        const text = `${check.command} has refused the files ${MOST_REFUSALS} times in a row.`;
        if (isDue && ask('refused', text, check.output, [CHOICES.retry, SEND_BACK]).choice !== SEND_BACK.id)
          break;
        execution.log.record({ type: 'commit.refused', check });
        return { commit: null, refusal: check };
      }
    }
  }
}

async function land(
  execution: Execution,
  ask: Ask,
  request: Parameters<Commits['land']>[0],
): Promise<Committed & { conflicts: string[] }> {
  const { commits } = execution.ports.workspace;
  const earlier = await commits.findEarlierTry(request.id);
  if (earlier) return { commit: earlier, refusal: null, conflicts: [] };

  await requireBranch(execution, ask, request.branch);
  const { paths, conflicts } = await commits.merge(request.base, request.commit, request.includes);
  if (conflicts.length > 0) return { commit: null, refusal: null, conflicts };
  execution.log.record({ type: 'files.noted', tree: await execution.ports.workspace.currentTree() });
  const landed = new Set(paths);
  const committed = await commit(execution, ask, { ...request, includes: (path) => landed.has(path) });
  if (committed.refusal) await commits.merge(request.commit, request.base, request.includes);
  return { ...committed, conflicts: [] };
}

async function requireBranch(execution: Execution, ask: Ask, own: string | undefined): Promise<void> {
  const { workspace } = execution.ports;
  for (;;) {
    const [operation, { branch }] = await Promise.all([
      workspace.commits.operationUnderWay(),
      workspace.position(),
    ]);
    const chosen = execution.state.memos.get('commit/branch');
    const expected = own ?? (chosen === undefined ? baseOf(execution.state).position.branch : chosen);
    if (operation) {
      const text = `A ${operation} is under way in the checkout, and a commit would fall into it.`;
      ask('operation', text, 'Finish it or abort it, then try again.', [CHOICES.retry]);
    } else if (branch !== expected) {
      const here: Choice = { id: 'here', label: `Go on, and commit on ${branch ?? 'no branch'}` };
      const text = `The checkout is on ${branch ?? 'no branch'}, and the run commits on ${expected ?? 'a detached HEAD'}.`;
      const answer = ask('branch', text, 'Switch back, then try again.', [
        CHOICES.retry,
        ...(own ? [] : [here]),
      ]);
      if (answer.choice === here.id)
        execution.log.record({ type: 'memo.kept', name: 'commit/branch', value: branch });
    } else return;
  }
}

function mayTakeAlong(execution: Execution, ask: Ask, paths: string[]): boolean {
  const text = `The work cannot be told apart from your own uncommitted changes in ${listed(paths)}.`;
  const leave: Choice = { id: 'leave-out', label: 'Leave those files uncommitted' };
  const isTaken = ask('entangled', text, paths.join('\n'), [TAKE_ALONG, leave]).choice === TAKE_ALONG.id;
  if (isTaken) takeAlong(execution, paths);
  return isTaken;
}

function takeAlong(execution: Execution, paths: string[]): void {
  execution.log.record({
    type: 'memo.kept',
    name: 'commit/taken-along',
    value: [...takenAlong(execution.state), ...paths],
  });
}

async function changedSince({ state, ports }: Execution, candidate: Candidate): Promise<string[]> {
  const changes = await ports.workspace.changes(candidate.tree, await ports.workspace.currentTree());
  return pathsOf(changes).filter(
    (path) => !isCheckOutput(candidate, path) && !state.rewrittenByHooks.includes(path),
  );
}

async function checkCommitted(
  execution: Execution,
  ask: Ask,
  candidate: Candidate,
  request: Pick<CommitRequest, 'id' | 'branch'>,
): Promise<CheckResult | null> {
  const { state, ports } = execution;
  const warn = (text: string): void => execution.log.record({ type: 'warning.raised', text });
  await requireBranch(execution, ask, request.branch);
  const { work, operators } = await ports.workspace.commits.uncommitted();
  const leftOut = [...new Set([...operators, ...work.filter((path) => !isCheckOutput(candidate, path))])];
  const rewritten = state.rewrittenByHooks;
  if (leftOut.length + rewritten.length === 0) return null;

  const wasGreen = ({ command }: CheckResult): boolean =>
    candidate.checks.some((check) => check.command === command && check.passed);
  const checks = candidate.checks.length > 0 ? await ports.workspace.commits.checkHead(execution.signal) : [];
  const red = checks.find((check) => !check.passed && wasGreen(check));
  if (!red) {
    const checked = checks.length > 0 ? ' The checks are green on the commit.' : '';
    if (rewritten.length > 0) warn(`Your hooks changed ${listed(rewritten)} after the review.${checked}`);
    if (leftOut.length > 0) warn(`These stay uncommitted: ${listed(leftOut)}.${checked}`);
    return null;
  }
  const text = `"${red.command}" fails on what is committed, which lacks your changes to ${listed(operators)}.`;
  if (
    operators.length > 0 &&
    ask('needed', text, red.output, [TAKE_ALONG, SEND_BACK]).choice === TAKE_ALONG.id
  ) {
    takeAlong(execution, operators);
    const message = 'Add the uncommitted changes that the work needs';
    const includes = (path: string): boolean => operators.includes(path);
    const { refusal } = await commit(execution, ask, {
      ...request,
      id: `${request.id}/needed`,
      message,
      includes,
    });
    return refusal ?? checkCommitted(execution, ask, candidate, request);
  }
  const cause = leftOut.length > 0 ? `without the uncommitted ${listed(leftOut)}` : 'as the hooks left it';
  const check = { ...red, ending: `${red.ending} on the commit, ${cause}` };
  execution.log.record({ type: 'commit.refused', check });
  return check;
}
