import { createHash } from 'node:crypto';
import { listed } from '../../base/quantities.ts';
import type { CheckResult } from '../evidence-vocabulary.ts';
import { baseOf } from '../gate/baseline.ts';
import type { Passes } from '../gate/passes.ts';
import type { Plan } from '../plan.ts';
import type { NamedCommit } from '../ports.ts';
import { ProtocolError } from '../protocol-error.ts';
import { type Answer, CHOICES, type Choice } from '../questions.ts';
import { isCheckOutput, pathsOf, takenAlong } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import type { Candidate, SideWorktree } from '../vocabulary.ts';
import type { CommitRequest, Commits, Committed } from '../world.ts';
import type { Execution } from './execution.ts';
import { NeedsAnswer } from './step.ts';
import { StepKeys } from './step-keys.ts';

type Made = Omit<Committed, 'changed'>;
type Ask = (topic: string, text: string, detail: string, choices: Choice[]) => Answer;

/** Hooks that refuse the files this often in a row want something that the authors cannot give. */
const MOST_REFUSALS = 3;
const SEND_BACK: Choice = { id: 'send-back', label: 'Send the work back to its author' };
const TAKE_ALONG: Choice = { id: 'take-along', label: 'Commit my changes to those files too' };

/** How one step may commit. */
export function commitsOf(
  execution: Execution,
  passes: Passes,
  stepKey: string,
  worktree: SideWorktree | null,
): Commits {
  const { state, ports } = execution;
  const ask = askerFor(execution, stepKey);
  const idOf = (what: string): string => commitId(state, stepKey, what);
  const messages = new StepKeys();
  const named = <Request extends CommitRequest>(
    request: Request,
    isGated: boolean,
  ): Request & NamedCommit => {
    requireLeaveToCommit(state.plan, isGated, worktree);
    if (!request.message?.trim()) throw new ProtocolError('A commit needs a message.');
    return { ...request, id: idOf(messages.take(request.message)) };
  };

  return {
    async commit({ gate, ...asked }) {
      const request = named(asked, gate !== undefined);
      if (gate !== undefined && !passes.hasPassed(gate, 'A commit')) {
        throw new ProtocolError(
          'That gate has not passed, so its work cannot be committed. Test "gate.passed" first.',
        );
      }
      const changed = gate ? await passes.unjudged(await ports.workspace.currentTree()) : [];
      if (changed.length > 0) return { commit: null, refusal: null, changed };
      return { ...(await commit(execution, ask, request)), changed };
    },
    land: async (request) => ({ ...(await land(execution, ask, named(request, false))), changed: [] }),
    uncommitted: () => ports.workspace.commits.uncommitted(),
    changedSince: (candidate) => changedSince(execution, candidate),
    checkCommitted(candidate, how) {
      requireLeaveToCommit(state.plan, true, worktree);
      return checkCommitted(execution, ask, candidate, { ...how, id: idOf('') });
    },
  };
}

/** Commits all that passed a gate, less the checks' own output, and sees to it that the checks are green on the commit. */
export async function commitPassed(
  commits: Commits,
  { judged }: Passes,
  request: Pick<CommitRequest, 'message' | 'branch'> & { gate: { key: string } },
): Promise<Committed> {
  const includes = (path: string): boolean => !(judged && isCheckOutput(judged, path));
  const made = await commits.commit({ ...request, gate: request.gate ?? { key: '' }, includes });
  if (!made.commit || !judged) return made;
  return { ...made, refusal: await commits.checkCommitted(judged, { branch: request.branch }) };
}

/** Commits a task's change, which the checks have passed on top of the run's branch. Null if it changes nothing. */
export async function landTask(
  execution: Execution,
  stepKey: string,
  request: CommitRequest & { base: string; commit: string },
): Promise<string | null> {
  const id = commitId(execution.state, stepKey, request.message);
  const { commit, conflicts, refusal } = await land(execution, askerFor(execution, stepKey), {
    ...request,
    id,
  });
  const { root } = execution.state.plan.repository;
  if (conflicts.length > 0)
    throw new Error(`${listed(conflicts)} changed in ${root} during the merge. Undo that there.`);
  if (refusal) throw new Error(`The commit was refused.\n${refusal.output}`);
  return commit;
}

/** A step that was taken back commits afresh, and one that was cut off finds the commit that it had made. */
function commitId({ id, timesSuperseded }: RunState, stepKey: string, what: string): string {
  const digest = createHash('sha256').update(what).digest('hex').slice(0, 8);
  return `${id}/${encodeURI(stepKey)}/${timesSuperseded.get(stepKey) ?? 0}/${digest}`;
}

/** The launch screen has told the user what the protocol does to their branches. */
function requireLeaveToCommit(plan: Plan, isGated: boolean, worktree: SideWorktree | null): void {
  if (plan.tasks) throw new ProtocolError('In a run of many tasks, merge() makes the commits.');
  if (worktree)
    throw new ProtocolError('A fork cannot commit. Adopt its candidate, gate it, and commit that.');
  if (plan.commits === null) {
    throw new ProtocolError(
      'The protocol has not said that it commits. Give it "commits", with a sentence for the user.',
    );
  }
  if (!isGated && plan.commitsOnlyPasses) {
    throw new ProtocolError('This commit names no gate. Pass the gate that its work has passed.');
  }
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

async function commit(execution: Execution, ask: Ask, asked: NamedCommit): Promise<Made> {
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
  request: NamedCommit & { base: string; commit: string },
): Promise<Made & { conflicts: string[] }> {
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
  request: Pick<NamedCommit, 'id' | 'branch'>,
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
