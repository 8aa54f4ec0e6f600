import type { Execution } from '../scope/execution.ts';
import { abandonedKey, iterationRecord, keysFrom, redChecks, seatOf } from '../state/queries.ts';
import type { Candidate, Failure, RecordedFinding, Submission } from '../vocabulary.ts';
import type { Assignment } from './attempt.ts';
import type { Attempted, Brief, Job, Reviewed, ReviewJob, WorkJob } from './job.ts';
import { takeTurn } from './take-turn.ts';
import { withWriteLimits } from './write-limits.ts';

export function takeWork<Raw, Reply>(
  execution: Execution,
  iteration: number,
  role: string,
  job: WorkJob<Raw, Reply>,
): Promise<Reply> {
  return work(execution, assign(iteration, role, job));
}

export async function tryWork<Raw, Reply>(
  execution: Execution,
  iteration: number,
  role: string,
  job: WorkJob<Raw, Reply>,
): Promise<Attempted<Reply>> {
  const assignment = assign(iteration, role, job);
  const reply = await work<Reply>(execution, { ...assignment, whenFailed: 'hand-back' });
  const abandoned = execution.finished<Failure>(abandonedKey(assignment.key));
  return abandoned ? { reply: null, failure: abandoned.result } : { reply, failure: null };
}

export async function takeReview<Raw, Reply>(
  execution: Execution,
  role: string,
  subject: Candidate | Submission,
  job: ReviewJob<Raw, Reply>,
): Promise<Reviewed<Reply> | null> {
  const { mayWrite } = job;
  const assignment: Assignment = {
    ...assignOn(subject, role, job, job.group ?? seatOf(execution.state, role).stage),
    place: mayWrite ? 'checkout' : 'copy',
    review: job,
    whenFailed: job.dispensable ? 'offer-to-skip' : 'ask',
  };
  const { key } = assignment;
  const { result: reply, hasStrayed } = await withWriteLimits(execution, assignment, () =>
    takeTurn<Reply | null>(execution, assignment),
  );
  if (hasStrayed === 'undone') {
    const why = `the review of ${role} is void, since it changed the work`;
    execution.restart({ type: 'steps.superseded', keys: keysFrom(execution.state, `${key}/before`), why });
  }
  if (reply === null) return null;
  const { excused = false, findings = [] } = execution.state.steps.get(key)?.turn?.review ?? {};
  return { reply: withoutWaived(reply, findings), excused };
}

function withoutWaived<Reply>(reply: Reply, recorded: RecordedFinding[]): Reply {
  const { findings } = reply as { findings?: unknown };
  if (!Array.isArray(findings)) return reply;
  return { ...reply, findings: findings.filter((_, index) => !recorded[index]?.waived) };
}

/** Whether a review could change the gate, or the operator wants one all the same. A red check has decided it. */
export function isWorthJudging({ state }: Execution, candidate: Candidate): boolean {
  const { isConvened, secondOpinions, reviews } = iterationRecord(state, candidate.iteration);
  return redChecks(candidate).length === 0 || isConvened || secondOpinions.length > 0 || reviews.size > 0;
}

/** A role's view, for an escalation. The operator decides with or without it, so a failure is no question. */
export function takePosition(
  execution: Execution,
  role: string,
  candidate: Candidate,
  brief: Brief,
): Promise<string | null> {
  const assignment = assignOn(candidate, role, { job: 'position', brief, access: 'read' }, 'positions');
  const { part, inCheckout } = seatOf(execution.state, role);
  // A role speaks from where its conversation lives.
  const place = part === 'author' || inCheckout ? 'checkout' : 'copy';
  return takeTurn(execution, { ...assignment, place, whenFailed: 'skip' });
}

async function work<Reply>(execution: Execution, assignment: Assignment): Promise<Reply> {
  const { result } = await withWriteLimits(execution, assignment, () =>
    takeTurn<Reply>(execution, assignment),
  );
  return result;
}

function assign<Raw, Reply>(iteration: number, role: string, job: WorkJob<Raw, Reply>): Assignment {
  const key = stepKey(String(iteration), role, job);
  return {
    key,
    unit: job.group ? { key: `${iteration}/${job.group}`, label: job.group } : { key, label: role },
    iteration,
    role,
    job,
    place: job.worktree ? 'worktree' : 'checkout',
    subject: null,
    whenFailed: 'ask',
  };
}

function assignOn<Raw, Reply>(
  subject: Candidate | Submission,
  role: string,
  job: Job<Raw, Reply>,
  group: string,
): Assignment {
  const scope = 'key' in subject ? subject.key : `${subject.iteration}/${subject.tree.slice(0, 12)}`;
  return {
    ...assign(subject.iteration, role, job),
    key: stepKey(scope, role, job),
    unit: { key: `${scope}/${group}`, label: group },
    subject,
  };
}

function stepKey(scope: string, role: string, { job, name }: Pick<Job, 'job' | 'name'>): string {
  return `${scope}/${role}/${job}${name === undefined ? '' : `:${name}`}`;
}
