import { type Candidate, prompts } from 'enbanc';
import { digest, type JudgedRound } from './digest.ts';
import type { JudgeType } from './jury.ts';
import account from './prompts/account.md';
import actor from './prompts/actor.md';
import adversarial from './prompts/adversarial.md';
import judge from './prompts/judge.md';
import meta from './prompts/meta.md';
import security from './prompts/security.md';
import standard from './prompts/standard.md';
import type { Rubric } from './rubric.ts';
import type { Ballot } from './rules/decision.ts';
import type { Settings } from './settings.ts';

/** In characters. With the diff, it leaves a model with a small context room to read the files. */
const LONGEST_ACCOUNT = 60_000;

const METHODS: Record<JudgeType, string> = { standard, adversarial, security };

export interface ActorBriefInput {
  task: string;
  settings: Settings;
  checks: { command: string; advisory: boolean; redAtStart: boolean }[];
  iteration: number;
  previous: JudgedRound | null;
}

export function actorBrief({ task, settings, checks, iteration, previous }: ActorBriefInput): string {
  return prompts.fill(actor, {
    task: task.trim(),
    iteration,
    digest: previous && digest(settings, previous),
    ...rubricView(settings.rubric),
    hasChecks: checks.length > 0,
    checks,
  });
}

interface ReviewInput {
  task: string;
  settings: Settings;
  candidate: Candidate;
  /** Null where nobody has given an account of the work. */
  actorOutput: string | null;
}

/** Takes no verdict and no earlier round, so that a judge cannot be anchored by one. */
export function judgeBrief(
  input: ReviewInput & {
    judgeType: JudgeType;
    scoresAll: boolean;
    diff: string;
    part?: { number: number; of: number };
  },
): string {
  return prompts.fill(judge, {
    ...reviewView(input),
    judgeType: input.judgeType,
    isReview: input.actorOutput === null,
    part: input.part,
    method: METHODS[input.judgeType].trim(),
    scoresAll: input.scoresAll,
    diff: prompts.diffView(input.diff),
    scoresSketch: scoresSketch(input.settings.rubric),
  });
}

export function metaBrief(input: ReviewInput & { ballots: Ballot[] }): string {
  const { settings, ballots } = input;
  const verdicts = ballots.flatMap(({ role, judgeType, verdict }) =>
    verdict ? { role, judge_type: judgeType, ...verdict } : [],
  );
  return prompts.fill(meta, {
    ...reviewView(input),
    verdicts: prompts.fenced(JSON.stringify(verdicts, null, 2), 'json'),
    absent: ballots
      .filter(({ verdict }) => !verdict)
      .map(({ role }) => role)
      .join(', '),
    dissentThreshold: settings.dissentThreshold,
    hasLastWord: settings.rubric.gate_policy === 'meta_override',
  });
}

function reviewView({ task, settings, candidate, actorOutput }: ReviewInput): object {
  const { rubric, blind } = settings;
  return {
    task: prompts.fenced(task.trim()),
    ...rubricView(rubric),
    files: prompts.fileList(candidate.files),
    checks: prompts.checkViews(candidate),
    account:
      actorOutput === null || (blind && !candidate.empty) ? null : accountSection(actorOutput, candidate),
  };
}

function rubricView(rubric: Rubric): object {
  return {
    purpose: rubric.description,
    // Mustache would look a missing key up in the enclosing view.
    criteria: rubric.criteria.map((criterion) => ({ description: '', ...criterion })),
    threshold: rubric.score_threshold,
  };
}

/** Placeholders rather than figures, which a model would lean towards. */
function scoresSketch({ criteria }: Rubric): string {
  return `{${criteria.map(({ name }) => `${JSON.stringify(name)}: <0 to 1>`).join(', ')}}`;
}

/** The actor's output, framed as claims: a reviewer who is told that code is sound finds fewer of its faults. */
function accountSection(actorOutput: string, candidate: Candidate): string {
  return prompts
    .fill(account, { ...prompts.excerpt(actorOutput, LONGEST_ACCOUNT), isTheWork: candidate.empty })
    .trim();
}
