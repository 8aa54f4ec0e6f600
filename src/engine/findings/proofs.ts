import { fenced, fillTrimmed } from '../../base/template.ts';
import type { OfferedProof, ProofResult } from '../evidence-vocabulary.ts';
import type { EventOf } from '../journal/events.ts';
import type { ProofRequest } from '../ports.ts';
import proofPrompt from '../prompts/proof.md';
import type { Execution } from '../scope/execution.ts';
import { step } from '../scope/step.ts';
import type { Candidate, RecordedFinding, Submission } from '../vocabulary.ts';
import { isProved, type LedgerEntry } from './hearing.ts';
import { citeFinding, ledger } from './ledger.ts';
import { concerns, type Subject } from './subject.ts';

type Place = Pick<EventOf<'proof.finished'>, 'iteration' | 'submission'> &
  Pick<ProofRequest, 'tree' | 'worktree'>;

/** What came of the proofs of one review. */
export interface TriedProofs {
  /** Those that reproduced, as red checks. */
  reproduced: Candidate['checks'];
  /** Those that did not, and whose reviewer has not been told of that before. */
  failed: (ProofResult & { finding: string })[];
}

/** Runs the proofs that a review offers. It is a step of its own, so that a host that dies in it has not lost the turn. */
export async function tryProofs(
  execution: Execution,
  turnKey: string,
  subject: Candidate | Submission,
  findings: RecordedFinding[],
  reviewer: Pick<OfferedProof, 'role' | 'inherits'>,
): Promise<TriedProofs> {
  const { state } = execution;
  const offers = findings.filter(({ proof, waived }) => proof && !waived);
  // A design changes no file, so no proof against it could ever turn green.
  if (offers.length === 0 || subject.isDesign) return { reproduced: [], failed: [] };

  const place = { ...subject, submission: 'key' in subject ? subject.key : undefined };
  return step(execution, execution.keys.take(`${turnKey}/proofs`), async () => {
    const tried: TriedProofs = { reproduced: [], failed: [] };
    const reviewedAt = state.steps.get(turnKey)?.turn?.seq ?? 0;
    for (const finding of offers) {
      const offered = { ...finding.proof, ...reviewer } as OfferedProof;
      const result = await runProof(execution, finding.id, offered, place, null);
      const hasFailedBefore = state.proofRuns.some(
        (run) =>
          run.seq < reviewedAt &&
          run.id === finding.id &&
          run.offered?.role === reviewer.role &&
          run.outcome !== 'reproduced',
      );
      if (result.outcome === 'reproduced') tried.reproduced.push(asCheck(finding, offered, result));
      else if (!hasFailedBefore) tried.failed.push({ ...result, finding: citeFinding(finding) });
    }
    return tried;
  });
}

/** Runs on a new piece of work every proof that has reproduced against it before. Returns those that are not green. */
export async function rerunProofs(
  execution: Execution,
  subject: Subject,
  place: Place,
): Promise<Candidate['checks']> {
  const { state } = execution;
  const red: Candidate['checks'] = [];
  for (const entry of state.proofRuns.length > 0 || state.plan.earlier
    ? ledger(state, state.iteration)
    : []) {
    const { finding, proof, status, isPassedOver } = entry;
    const isRuledOn = status === 'waived' || isPassedOver;
    if (proof?.first.outcome !== 'reproduced' || isRuledOn || !concerns(entry.subject, subject)) continue;
    const offer = state.proofRuns.find((run) => run === proof.first);
    const first = { ran: proof.first.ran, tree: offer?.tree, file: finding.file };
    const result = await runProof(execution, finding.id, proof, place, first);
    if (!result.isGreen) red.push(asCheck(finding, proof, result));
  }
  return red;
}

/** The proofs of these blockers that stand, as red checks. */
export function standingProofs(blockers: LedgerEntry[]): Candidate['checks'] {
  return blockers.flatMap(({ finding, proof }) =>
    proof && isProved({ proof }) ? asCheck(finding, proof, proof.latest) : [],
  );
}

/** Whether a finding's proof is among the red checks of a candidate. */
export function hasRedProof({ checks }: Pick<Candidate, 'checks'>, id: string): boolean {
  return checks.some(({ command }) => command === checkNameOf(id));
}

function checkNameOf(id: string): string {
  return `proof of ${id}`;
}

async function runProof(
  execution: Execution,
  id: string,
  proof: OfferedProof,
  { tree, iteration, submission, worktree }: Place,
  first: ProofRequest['first'],
): Promise<ProofResult> {
  execution.record({ type: 'proof.started', id });
  const result = await execution.ports.runProof({ proof, tree, first, worktree }, execution.signal);
  const offered = first ? undefined : proof;
  execution.record({ type: 'proof.finished', id, iteration, submission, tree, offered, ...result });
  return result;
}

/** Every protocol sends a red check back to its author with its output, so a proof that fails goes as one. */
function asCheck(
  finding: RecordedFinding,
  proof: OfferedProof,
  result: ProofResult,
): Candidate['checks'][number] {
  const output = fillTrimmed(proofPrompt, {
    ...result,
    id: finding.id,
    finding: citeFinding(finding),
    role: proof.role,
    command: proof.command,
    files: Object.entries(proof.files ?? {}).map(([path, text]) => ({ path, text: fenced(text) })),
  });
  const { ending } = result;
  return {
    command: checkNameOf(finding.id),
    passed: false,
    advisory: false,
    ending,
    durationMs: 0,
    output,
    log: '',
  };
}
