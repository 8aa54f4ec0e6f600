import type { CheckResult } from '../evidence-vocabulary.ts';
import { breakAt } from '../gate/gate.ts';
import { ProtocolError } from '../protocol-error.ts';
import { CHOICES } from '../questions.ts';
import type { Candidate, Proposal } from '../run.ts';
import { pathsOf } from '../state/queries.ts';
import type { Picked } from '../state/state.ts';
import type { Submission } from '../vocabulary.ts';
import { ask, isOpen } from './ask.ts';
import { isPart, recorded } from './candidates.ts';
import type { Execution } from './execution.ts';
import { noticeEdits, restoreFiles } from './operator-edits.ts';
import { nextKey, type Scope } from './scope.ts';
import { step } from './step.ts';

export function crossCheck(scope: Scope, tested: Candidate, tests: Candidate): Promise<CheckResult[] | null> {
  const { execution } = scope.play;
  const [work, donor] = [ofFork(scope, tested, 'crossCheck'), ofFork(scope, tests, 'crossCheck')];
  return step(execution, nextKey(scope, 'cross-check'), () =>
    execution.ports.workspace.crossCheck(work, donor, execution.signal),
  );
}

/** Returns the candidate that the run goes on with: the proposed one, or whichever the operator has picked since. */
export async function pick(
  scope: Scope,
  candidates: Candidate[],
  { best, why, dissent = false }: Proposal,
): Promise<Candidate> {
  const { execution } = scope.play;
  const { state } = execution;
  const parts = candidates.map((candidate) => ofFork(scope, candidate, 'pick'));
  const key = nextKey(scope, 'pick');
  if (scope.fork || !scope.iteration || !parts.some((part) => part.key === best?.key)) {
    throw new ProtocolError('pick() needs a round of its own, and a "best" that is one of the candidates.');
  }
  if (state.pick && state.pick.key !== key) throw new ProtocolError('A run can pick only once.');
  const iteration = scope.iteration.number;

  if (!execution.finished(key)) {
    await execution.effect(async () => {
      await noticeEdits(execution, { evenWithoutWait: true });
      const before = await execution.ports.workspace.snapshot('before-pick');
      execution.record({
        type: 'submission.picked',
        key,
        iteration,
        among: parts.map((part) => part.key),
        chosen: best.key,
        why,
        before,
      });
    });
  }
  const picked = state.pick as Picked;
  const asking = `${key}/asked`;
  const isSettled = picked.wasChanged || execution.finished(`${key}/cleared`);
  if (!isSettled && (isOpen(state, asking) || breakAt(execution, dissent))) {
    const others = parts
      .filter((part) => part.key !== best.key)
      .map(({ label }) => ({ id: label, label: `Take ${label} instead` }));
    const choices = [
      { id: 'continue', label: `Go on with ${ofFork(scope, best, 'pick').label}` },
      ...others,
      CHOICES.stop,
    ];
    await ask(execution, { key: asking, kind: 'pick', text: why, detail: '', role: null, choices });
  }
  await step(execution, `${key}/cleared`, async () => {
    if (picked.wasChanged) await takeOutWork(execution, picked);
  });
  return candidates.find((candidate) => candidate.key === picked.chosen) as Candidate;
}

/** Puts back the files that the run has changed since it picked. Those that only the operator has changed stay. */
async function takeOutWork(execution: Execution, { before, editsBefore }: Picked): Promise<void> {
  const { workspace } = execution.ports;
  await noticeEdits(execution, { evenWithoutWait: true });
  const edits = execution.state.operatorEdits.slice(editsBefore);
  const starts = [before.tree, ...edits.map(({ after }) => after.tree)];
  const ends = [...edits.map((edit) => edit.before), await workspace.currentTree()];
  const paths: string[][] = [];
  for (const [index, start] of starts.entries())
    paths.push(pathsOf(await workspace.changes(start, ends[index] as string)));
  await restoreFiles(execution, before, null, paths.flat());
}

function ofFork(scope: Scope, candidate: Candidate, method: string): Submission {
  const work = recorded(scope, candidate);
  if (isPart(work) && work.isApart) return work;
  throw new ProtocolError(`${method}() takes the candidates of forks.`);
}
