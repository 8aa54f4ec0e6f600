import { fenced, fill } from '../../base/template.ts';
import { tryProofs } from '../findings/proofs.ts';
import proofFailedPrompt from '../prompts/proof-failed.md';
import type { Review } from '../run.ts';
import type { Execution } from '../scope/execution.ts';
import { keysBuiltOn, seatOf } from '../state/queries.ts';
import type { Candidate, RecordedFinding, Submission } from '../vocabulary.ts';
import type { Assignment } from './assignment.ts';
import type { Job } from './job.ts';
import { takeTurn } from './take-turn.ts';
import { withWriteLimits } from './write-limits.ts';

/** Ends the key of a review that is given again because a proof in it did not reproduce. */
const AGAIN = '/again';

/** `review` is null if the operator went on without the seat. `kept` are stray writes that the operator let stay. */
export async function takeReview(
  execution: Execution,
  role: string,
  subject: Candidate | Submission,
  job: Job,
  maySkip = false,
  key = execution.keys.take(keyOn(subject, role, job.job)),
): Promise<{ review: Omit<Review<unknown>, 'candidate'> | null; kept: string[] }> {
  const { state } = execution;
  const assignment: Assignment = {
    ...assignOn(subject, role, job, job.group ?? seatOf(state, role).stage),
    key,
    place: job.mayWrite ? 'checkout' : 'copy',
    whenFailed: maySkip ? 'offer-to-skip' : 'ask',
  };
  const { result, kept, isUndone } = await withWriteLimits(execution, assignment, () =>
    takeTurn(execution, assignment),
  );
  if (isUndone) {
    const why = `the review of ${role} is void, since it changed the work`;
    execution.restart({ type: 'steps.superseded', keys: keysBuiltOn(state, `${key}/before`), why });
  }
  const turn = state.steps.get(key)?.turn;
  if (!turn?.review) return { review: null, kept };

  const { vote, excused, score, summary, findings } = structuredClone(turn.review);
  const proofs = await tryProofs(execution, key, subject, findings, { role, inherits: job.inherits });
  if (proofs.failed.length > 0 && !key.endsWith(AGAIN)) {
    const failed = proofs.failed.map((proof) => ({ ...proof, output: proof.output && fenced(proof.output) }));
    const brief: Job['brief'] = (context) => fill(proofFailedPrompt, { failed }) + job.brief(context);
    const again = await takeReview(
      execution,
      role,
      subject,
      { ...job, brief },
      maySkip,
      execution.keys.take(key + AGAIN),
    );
    return { ...again, kept: [...kept, ...again.kept] };
  }
  const review = {
    role,
    player: { agent: turn.agent, model: turn.model },
    passed: (vote === 'pass' || excused) && proofs.reproduced.length === 0,
    excused,
    score,
    summary,
    findings: findings.filter(({ waived }) => !waived),
    proofs: structuredClone(proofs.reproduced),
    reply: withoutWaived(result, findings),
  };
  return { review, kept };
}

/** A role's view, for an escalation. The operator decides with or without it, so a failure is no question. */
export function takePosition(
  execution: Execution,
  role: string,
  subject: Candidate | Submission,
  brief: Job['brief'],
): Promise<string | null> {
  const { part, inCheckout } = seatOf(execution.state, role);
  // An agent finds its earlier conversation by its folder, so the role speaks from where it has worked.
  const place = (part === 'author' || inCheckout) && !('key' in subject) ? 'checkout' : 'copy';
  return takeTurn(execution, {
    ...assignOn(subject, role, { job: 'position', brief, readOnly: true }, 'positions'),
    key: execution.keys.take(keyOn(subject, role, 'position')),
    place,
    whenFailed: 'skip',
  });
}

/** A turn on a candidate is named by the files that it looks at, so that it never stands for other files. */
export function keyOn(subject: Candidate | Submission, role: string, job: string): string {
  return `${pathOf(subject)}/${role}/${job}`;
}

function assignOn(subject: Candidate | Submission, role: string, job: Job, group: string) {
  const unit = { key: `${pathOf(subject)}/${group}`, label: group };
  return { unit, iteration: subject.iteration, role, job, worktree: null, subject };
}

function pathOf(subject: Candidate | Submission): string {
  return 'key' in subject ? subject.key : `${subject.iteration}/${subject.tree.slice(0, 12)}`;
}

function withoutWaived(reply: unknown, recorded: RecordedFinding[]): unknown {
  const { findings } = (reply ?? {}) as { findings?: unknown };
  if (!Array.isArray(findings)) return reply;
  return { ...(reply as object), findings: findings.filter((_, index) => !recorded[index]?.waived) };
}
