import { fill } from '../../base/template.ts';
import { citeFinding, openBlockers } from '../findings/ledger.ts';
import { standingProofs } from '../findings/proofs.ts';
import type { Subject } from '../findings/subject.ts';
import { escalate } from '../gate/escalation.ts';
import { gateKey, passGate } from '../gate/gate.ts';
import { passPartGate } from '../gate/part-gate.ts';
import { waiveSubmission } from '../gate/submission.ts';
import feedbackPrompt from '../prompts/feedback.md';
import { ProtocolError } from '../protocol-error.ts';
import { CHOICES, type Choice } from '../questions.ts';
import type { Answer, AskOptions, Candidate, Choices, Decision, Escalation, Gate } from '../run.ts';
import { iterationRecord, reviewedKey, reviewsOfPart } from '../state/queries.ts';
import type { DecidedGate, RunState } from '../state/state.ts';
import { checkViews } from '../turn/brief/views.ts';
import {
  decisionSchema,
  type Candidate as Examined,
  type Decision as RecordedDecision,
  type RecordedReview,
  type Submission,
} from '../vocabulary.ts';
import { ask } from './ask.ts';
import { isPart, recorded } from './candidates.ts';
import type { OpenIteration } from './iterations.ts';
import { OutOfRounds } from './iterations.ts';
import { nextKey, type Scope } from './scope.ts';

const MOST_GATES_OF_A_TASK = 100;

export async function gateIn(
  scope: Scope,
  candidate: Candidate,
  proposed: Decision,
  escalation: Escalation | null,
): Promise<Gate> {
  const { execution, iterations, passes } = scope.play;
  const { state } = execution;
  const examined = recorded(scope, candidate);
  const decision = complete(proposed);
  requireOwnReviews(scope, candidate, proposed);
  const handedOver = escalation && { ...escalation, choices: choiceList(escalation.choices) };
  if (isPart(examined)) return gatePart(scope, examined, decision, handedOver);

  const iteration = iterations.latest as OpenIteration;
  if (iteration.gate)
    throw new ProtocolError('This round has had its gate. Begin another round for the next one.');
  execution.keys.take(gateKey(examined));
  const proposal = { candidate: examined, decision, task: scope.task };
  const { gate, answer } = handedOver
    ? await escalate(execution, proposal, handedOver)
    : { gate: await passGate(execution, proposal), answer: null };
  iteration.gate = gate;
  passes.enter(gate, examined);

  const reviews = [...(state.iterations[iteration.number - 1]?.reviews ?? [])];
  return { ...structuredClone({ ...gate, answer }), feedback: feedbackOf(state, gate, examined, reviews) };
}

export async function askIn(scope: Scope, text: string, choices: Choices, how: AskOptions): Promise<Answer> {
  const { execution, passes } = scope.play;
  const { kind = 'question', detail = '' } = how;
  const offered = choiceList(choices);
  const about = how.about && recorded(scope, how.about);
  const key = nextKey(scope, `ask:${kind}`);
  const answer = await ask(execution, {
    key,
    kind: String(kind),
    byProtocol: true,
    text: String(text),
    detail: String(detail),
    role: null,
    choices: [...offered.map(({ accepts: _, ...choice }) => choice), CHOICES.stop],
  });

  if (offered.find(({ id }) => id === answer.choice)?.accepts) {
    passes.isOverridden = true;
    if (about && isPart(about)) await waiveSubmission(execution, `${key}/waived`, about);
    else if (!scope.fork) passes.acceptFiles();
  }
  return { ...answer };
}

async function gatePart(
  scope: Scope,
  part: Submission,
  proposed: RecordedDecision,
  escalation: Parameters<typeof passPartGate>[4],
): Promise<Gate> {
  const { execution } = scope.play;
  const { state } = execution;
  const { gate, answer } = await passPartGate(execution, nextKey(scope, 'gate'), part, proposed, escalation);
  scope.fork?.gates.push({ gate, part });
  // A protocol may go round a loop of its own, which no cap on rounds would end.
  if (!gate.passed && scope.fork?.task && scope.fork.gates.length >= MOST_GATES_OF_A_TASK)
    throw new OutOfRounds();

  // The engine tells an author in the checkout of proofs itself. A fork's author has only this feedback.
  const proofs = standingProofs(openBlockers(state, state.subjects.get(part.key) as Subject)).filter(
    ({ command }) => !part.checks.some((check) => check.command === command),
  );
  const examined = { ...part, checks: [...part.checks, ...proofs] };
  const feedback = feedbackOf(state, gate, examined, reviewsOfPart(state, part.key));
  return { ...structuredClone({ ...gate, answer }), feedback };
}

/** A protocol's slip must not let reviews of other files pass for reviews of these. */
function requireOwnReviews(
  { play }: Scope,
  { key, iteration }: Candidate,
  { passed, reviewed = [] }: Decision,
): void {
  const { state } = play.execution;
  const isForeign = reviewed.some((each) => each !== reviewedKey(key));
  const record = iterationRecord(state, iteration);
  const votes = state.turns.filter(
    (turn) => turn.iteration === iteration && !turn.submission && turn.review?.vote,
  );
  const isLatest = record.candidateKey === reviewedKey(key) && !record.gate;
  const isStale =
    isLatest && votes.length > 0 && !votes.some(({ subject }) => subject?.tree === record.subject?.tree);
  if (passed && (isForeign || isStale)) {
    throw new ProtocolError(
      'This decision rests on reviews of another candidate. Have the one at the gate reviewed.',
    );
  }
}

function complete(proposed: Decision): RecordedDecision {
  const given = Object.entries(proposed ?? {}).filter(([, value]) => value !== undefined);
  const defaults = { reason: proposed?.passed ? null : 'not_approved', dissent: false, score: null };
  const parsed = decisionSchema.safeParse({
    ...defaults,
    measures: [],
    warnings: [],
    ...Object.fromEntries(given),
  });
  if (parsed.success) return parsed.data;
  throw new ProtocolError(
    `The decision's "${parsed.error.issues[0]?.path.join('.')}" is missing or of the wrong type. ` +
      'Give gate() { passed, explanation }, or unanimous(reviews).',
  );
}

function choiceList(choices: Choices): (Choice & { accepts?: boolean })[] {
  const list = Object.entries(choices ?? {}).map(([id, choice]) =>
    typeof choice === 'string' ? { id, label: choice } : { id, ...choice },
  );
  const isUsable = ({ id, label, needs }: Choice): boolean =>
    id !== CHOICES.stop.id && typeof label === 'string' && (needs === undefined || needs === 'text');
  if (list.length > 0 && !Array.isArray(choices) && list.every(isUsable)) return list;
  throw new ProtocolError(
    'A question needs its choices as labels by id, such as { yes: "Go on" }. Enbanc adds "stop" itself.',
  );
}

function feedbackOf(
  { waivers }: RunState,
  { decision, override }: DecidedGate,
  candidate: Examined,
  reviews: [string, RecordedReview | null][],
): string {
  return fill(feedbackPrompt, {
    explanation: decision.explanation,
    reason: override?.reason,
    checks: checkViews(candidate).filter(({ passed, advisory }) => !passed && !advisory),
    reviews: reviews.flatMap(([role, review]) => {
      const findings = review?.findings.filter(({ id }) => !waivers.has(id)) ?? [];
      const cited = findings.map((finding) => ({ cited: citeFinding(finding), blocking: finding.blocking }));
      return review && !review.excused ? { role, summary: review.summary, findings: cited } : [];
    }),
  }).trim();
}
