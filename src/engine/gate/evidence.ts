import { createHash } from 'node:crypto';
import type {
  CheckResult,
  EvidenceRequest,
  Objection,
  OwnFinding,
  Tampering,
} from '../evidence-vocabulary.ts';
import { folderOf } from '../ports.ts';
import type { Execution } from '../scope/execution.ts';
import { iterationRecord, liveIterations, redChecks, reviewedKey } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import type { Candidate } from '../vocabulary.ts';
import { judgedBaseOf } from './baseline.ts';
import { earlierCandidates, type Taken } from './history.ts';

type Examined = Pick<Candidate, 'tree' | 'iteration' | 'files' | 'checks' | 'rewritten' | 'isExisting'> &
  Taken;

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
  const { tree, iteration, files, rewritten, checks, worktree } = candidate;
  const reviewed = isAmended ? reviewedCandidate(state, iteration) : undefined;
  const request: EvidenceRequest = {
    candidate: { tree, checks: usersChecks(state, candidate) },
    base: { tree: baseTree, checks: checksOn(state, baseTree) },
    isGreen: redChecks(candidate).length === 0,
    earlierReds: worktree
      ? earlierRedsInFork(state, candidate, baseTree)
      : earlierReds(state, iteration, isAmended),
    operatorEdits: state.operatorEdits.flatMap(({ after, paths, inReview }) =>
      inReview ? [] : { tree: after.tree, paths },
    ),
    isAmended,
    checkOutput: files.flatMap(({ path, status }) =>
      status === 'added' && rewritten.includes(path) ? path : [],
    ),
  };
  const found = await folderOf(ports.workspace, worktree).evidence(request, signal);
  // What a reviewer adds is not asked to fail on the old source, so the answer for the author's tests stands.
  const kept = reviewed?.evidence?.findings.filter(({ kind }) => kind === 'idle-tests') ?? [];
  const newTests = reviewed?.evidence?.newTests ?? found.evidence.newTests;
  const findings = found.evidence.findings.map((finding) => ({ ...finding, id: idIn(worktree, finding.id) }));
  const evidence = { ...found.evidence, newTests, findings: [...findings, ...kept] };

  if (candidate.isExisting) {
    const held = [...evidence.objections, ...found.tampering].map(asFinding);
    return { checks, tampering: [], evidence: { ...evidence, findings: [...held, ...evidence.findings] } };
  }

  const sentBack = earlierCandidates(state, candidate).flatMap(
    (earlier) => earlier.evidence?.objections ?? [],
  );
  const isWaived = ({ id }: Pick<Tampering, 'id'>): boolean => state.waivers.has(findingIdOf(id));
  const isNew = ({ id, kind, command }: Objection): boolean =>
    !state.allowed.has(id) &&
    !isWaived({ id }) &&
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
    tampering: [...stayed.map(({ command: _, ...tampering }) => tampering), ...found.tampering].filter(
      (each) => !isWaived(each),
    ),
    evidence,
  };
}

/** A review has no author to send work back to, and waits for nobody. */
function asFinding({ id, kind, path, summary }: Tampering): OwnFinding {
  const text = `${summary}. That needs a person, who can waive this finding.`;
  return { id: findingIdOf(id), kind, file: path, text, needsOperator: true };
}

/** Two forks may show the same thing, and each must answer for its own. */
function idIn(worktree: Taken['worktree'], id: string): string {
  return worktree ? findingIdOf(createHash('sha256').update(`${worktree.name} ${id}`).digest('hex')) : id;
}

function findingIdOf(tamperingId: string): string {
  return `e-${tamperingId.slice(-6)}`;
}

/** Less those that are advisory, and those that stand for what Enbanc found. */
function usersChecks({ plan }: RunState, { checks }: Pick<Candidate, 'checks'>): CheckResult[] {
  return checks.slice(0, plan.checks.length).filter(({ advisory }) => !advisory);
}

function checksOn(state: RunState, tree: string): CheckResult[] | null {
  if (tree === judgedBaseOf(state).tree) return state.baseline?.checks ?? null;
  for (const { ended, merges } of state.tasks.values()) {
    if (ended?.type === 'task.passed' && ended.tree === tree) return merges.at(-1)?.checks ?? null;
  }
  const same = state.iterations.findLast(({ candidate }) => candidate?.tree === tree && !candidate.isDesign);
  return same?.candidate?.checks ?? null;
}

function reviewedCandidate(state: RunState, iteration: number): Candidate | undefined {
  return state.steps.get(iterationRecord(state, iteration).candidateKey)?.result as Candidate | undefined;
}

/** Goes back through the candidates, for as long as none has been found to be honestly green. */
function earlierReds(state: RunState, iteration: number, isAmended: boolean): EvidenceRequest['earlierReds'] {
  const reds: (EvidenceRequest['earlierReds'][number] & { iteration: number })[] = [];
  let isNextAmended = isAmended;
  for (const { number, candidates, gate } of liveIterations(state).toReversed()) {
    if (number < iteration && gate?.passed) break;
    for (const { key, candidate } of number > iteration ? [] : candidates.toReversed()) {
      const checks = usersChecks(state, candidate);
      const { isCompared = false, objections = [] } = candidate.evidence ?? {};
      if (isCompared && !objections.some(({ kind }) => kind === 'bent-test')) return reds;
      // What a reviewer's edits have left red is the author's to mend, and counts in place of what came before them.
      const isReplaced = isNextAmended && reds[0] !== undefined && reds[0].iteration === number;
      if (checks.some(({ passed }) => !passed) && !isReplaced) {
        reds.unshift({ tree: candidate.tree, checks, byReviewer: isNextAmended, iteration: number });
      }
      isNextAmended = key !== reviewedKey(key);
    }
  }
  return reds;
}

/** The same in a fork. What came before its base last moved would show the work of other tasks as its own. */
function earlierRedsInFork(state: RunState, taken: Taken, baseTree: string): EvidenceRequest['earlierReds'] {
  const earlier = earlierCandidates(state, taken).filter(({ base }) => base?.tree === baseTree);
  const lastHonest = earlier.findLastIndex(
    ({ evidence }) => evidence?.isCompared && !evidence.objections.some(({ kind }) => kind === 'bent-test'),
  );
  return earlier
    .slice(lastHonest + 1)
    .map((candidate) => ({ tree: candidate.tree, checks: usersChecks(state, candidate), byReviewer: false }))
    .filter(({ checks }) => checks.some(({ passed }) => !passed));
}
