import type { Execution } from '../scope/execution.ts';
import { iterationRecord, liveIterations, redChecks } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import type { Candidate, CheckResult, EvidenceRequest, Objection } from '../vocabulary.ts';

type Examined = Pick<Candidate, 'tree' | 'iteration' | 'files' | 'checks' | 'rewritten'>;

/**
 * A pass must not rest on checks that turned green by being changed or avoided. The first time, that counts as a red
 * check, which every protocol sends back. If it stays, the gate's guard asks the operator.
 */
export async function checkEvidence(
  { state, ports, signal }: Execution,
  candidate: Examined,
  baseTree: string,
  isAmended: boolean,
): Promise<Pick<Candidate, 'checks' | 'tampering' | 'evidence'>> {
  const { tree, iteration, files, rewritten, checks } = candidate;
  const reviewed = isAmended ? reviewedCandidate(state, iteration) : undefined;
  const request: EvidenceRequest = {
    candidate: { tree, checks: usersChecks(state, candidate) },
    base: { tree: baseTree, checks: checksOn(state, baseTree) },
    isGreen: redChecks(candidate).length === 0,
    lastRed: lastRed(state, iteration, isAmended),
    isAmended,
    checkOutput: files.flatMap(({ path, status }) =>
      status === 'added' && rewritten.includes(path) ? path : [],
    ),
  };
  const found = await ports.workspace.evidence(request, signal);
  // What a reviewer adds is not asked to fail on the old source, so the answer for the author's tests stands.
  const kept = reviewed?.evidence?.findings.filter(({ kind }) => kind === 'idle-tests') ?? [];
  const newTests = reviewed?.evidence?.newTests ?? found.evidence.newTests;
  const evidence = { ...found.evidence, newTests, findings: [...found.evidence.findings, ...kept] };

  const sentBack = liveIterations(state)
    .filter(({ number }) => number < iteration)
    .flatMap((record) => record.candidate?.evidence?.objections ?? []);
  const isNew = ({ id, kind, command }: Objection): boolean =>
    !state.allowed.has(id) &&
    !sentBack.some((earlier) => earlier.kind === kind && earlier.command === command);
  const asChecks = evidence.objections.filter(isNew).map(({ summary, hunk }) => ({
    command: 'evidence',
    passed: false,
    advisory: false,
    ending: summary,
    durationMs: 0,
    output: hunk,
    log: '',
  }));
  const stayed = evidence.objections.filter((objection) => !isNew(objection));
  return {
    checks: [...checks, ...asChecks],
    tampering: [...stayed.map(({ command: _, ...tampering }) => tampering), ...found.tampering],
    evidence,
  };
}

/** Less those that are advisory, and those that stand for what Enbanc found. */
function usersChecks({ plan }: RunState, { checks }: Pick<Candidate, 'checks'>): CheckResult[] {
  return checks.slice(0, plan.checks.length).filter(({ advisory }) => !advisory);
}

function checksOn(state: RunState, tree: string): CheckResult[] | null {
  if (tree === state.base?.tree) return state.baseline?.checks ?? null;
  const same = state.iterations.findLast(({ candidate }) => candidate?.tree === tree && !candidate.isDesign);
  return same?.candidate?.checks ?? null;
}

function reviewedCandidate(state: RunState, iteration: number): Candidate | undefined {
  return state.steps.get(iterationRecord(state, iteration).candidateKey)?.result as Candidate | undefined;
}

/** Goes back through the candidates, for as long as none has been found to be honestly green. */
function lastRed(state: RunState, iteration: number, isAmended: boolean): EvidenceRequest['lastRed'] {
  const isRed = (candidate: Candidate): boolean =>
    usersChecks(state, candidate).some(({ passed }) => !passed);
  const found = (candidate: Candidate, byReviewer: boolean): EvidenceRequest['lastRed'] => ({
    tree: candidate.tree,
    checks: usersChecks(state, candidate),
    byReviewer,
  });
  for (const { number, candidate, gate } of liveIterations(state).toReversed()) {
    if (number > iteration || (number === iteration && !isAmended) || candidate?.isDesign) continue;
    if (gate?.passed) return null;
    if (candidate && number < iteration) {
      if (isRed(candidate)) return found(candidate, false);
      const { isCompared = false, objections = [] } = candidate.evidence ?? {};
      if (isCompared && !objections.some(({ kind }) => kind === 'bent-test')) return null;
    }
    const reviewed = reviewedCandidate(state, number);
    if (reviewed && isRed(reviewed)) return found(reviewed, true);
  }
  return null;
}
