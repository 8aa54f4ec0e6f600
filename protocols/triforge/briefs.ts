import { type Candidate, type Prompt, prompts, prose } from 'enbanc';
import { dispositionOf, stateFile } from './ops/documents.ts';
import { findingRow, findingRows, issueRows, taskRow, taskRows } from './ops/rows.ts';
import analysePrompt from './prompts/analyse.md';
import buildPrompt from './prompts/build.md';
import checkPlanPrompt from './prompts/check-plan.md';
import commonPrompt from './prompts/common.md';
import fixPrompt from './prompts/fix.md';
import judgingPrompt from './prompts/judging.md';
import lanePrompt from './prompts/lane.md';
import planPrompt from './prompts/plan.md';
import reviewPrompt from './prompts/review.md';
import testPrompt from './prompts/test.md';
import wrapPrompt from './prompts/wrap.md';
import type { LeaseReview, SprintPlan, Task } from './replies.ts';
import { describeContradiction, type Lane } from './rules/convergence.ts';
import { type Lease, MOST_REVIEW_CYCLES } from './rules/lease.ts';
import { MOST_RISK } from './rules/risk.ts';
import { isWork, mergedIds, type Rejection, type Sprint } from './sprint.ts';

const FOCUS: Record<Lane, string> = {
  architecture:
    'whether the parts fit each other, the contracts and the project, and together reach the goal.',
  logic:
    'whether the code is right and safe: edge cases, failure paths, races, and tests that prove what they claim.',
  security: 'what hostile input could do: injection, paths, secrets, permissions and unsafe defaults.',
  performance: 'what happens at scale: needless work in loops, unbounded memory, blocking calls and leaks.',
  simplicity: 'what could go: dead code, debug output, duplication, and abstractions that nothing needs.',
};

export function analystBrief(sprint: Sprint): Prompt {
  return () => brief(analysePrompt, sprint, { lessons: quoted(sprint.lessons) });
}

export function planBrief(
  sprint: Sprint,
  rejection: Rejection | null,
  refused: { plan: SprintPlan; objections: string[] } | null,
): Prompt {
  return () =>
    brief(planPrompt, sprint, {
      architecture: quoted(sprint.architecture),
      lessons: quoted(sprint.lessons),
      state: quoted(stateFile(sprint)),
      tasks: taskRows(sprint),
      rejection: rejection && rejectionText(rejection),
      objections: refused?.objections ?? [],
      previous: refused && prompts.fenced(JSON.stringify(refused.plan), 'json'),
      quick: sprint.settings.quick,
    });
}

export function planCheckBrief(sprint: Sprint, plan: SprintPlan): Prompt {
  return () =>
    brief(checkPlanPrompt, sprint, {
      done: mergedIds(sprint),
      plan: prompts.fenced(JSON.stringify(plan, null, 2), 'json'),
    });
}

export function buildBrief(
  sprint: Sprint,
  lease: Lease,
  review: LeaseReview | null,
  redProofs: string[],
): Prompt {
  return () =>
    brief(buildPrompt, sprint, {
      role: lease.task.role,
      task: taskRow(lease.task),
      takenOver: !review && lease.previousBuilder !== null,
      review: review && { summary: review.summary, findings: findingRows(review.findings) },
      proofs: redProofs.map((proof) => prompts.fenced(proof)),
      cycle: lease.cycle,
      mostCycles: MOST_REVIEW_CYCLES,
      mostRisk: MOST_RISK,
    });
}

export function leaseReviewBrief(
  sprint: Sprint,
  task: Task,
  work: Candidate,
  last: LeaseReview | null,
): Prompt {
  return ({ diff }) =>
    brief(reviewPrompt, sprint, {
      task: taskRow(task),
      earlier: last && findingRows(last.findings),
      judging: judging(sprint, work, diff),
      blocking: sprint.settings.mode === 'fast' ? 'P1' : 'P1 or P2',
    });
}

/** A lane is reminded of its own last review, and sees no other lane's. */
export function laneBrief(sprint: Sprint, lane: Lane, candidate: Candidate): Prompt {
  const cycle = sprint.cycles.at(-1);
  const own = cycle?.lanes.find((review) => review.lane === lane);
  const earlier = cycle?.issues.flatMap((issue, index) =>
    issue.lanes.includes(lane) ? `${findingRow(issue)} — the lead says: ${dispositionOf(cycle, index)}` : [],
  );
  return ({ diff }) =>
    brief(lanePrompt, sprint, {
      lane,
      focus: FOCUS[lane],
      checks: prompts.checkViews(candidate),
      earlier: prose.bullets(earlier ?? []),
      gap: own?.gap,
      judging: judging(sprint, candidate, diff),
    });
}

export function fixBrief(sprint: Sprint, rejection: Rejection): Prompt {
  return () =>
    brief(fixPrompt, sprint, {
      state: quoted(stateFile(sprint)),
      rejection: rejectionText(rejection),
      findings: issueRows(rejection.cycle?.issues ?? []),
      contradictions: rejection.cycle?.contradictions.map(describeContradiction) ?? [],
    });
}

export function testBrief(sprint: Sprint): Prompt {
  return () => brief(testPrompt, sprint, { tasks: taskRows(sprint) });
}

export function wrapBrief(sprint: Sprint): Prompt {
  return () => brief(wrapPrompt, sprint, { state: quoted(stateFile(sprint)), tasks: taskRows(sprint) });
}

function brief(template: string, { run, settings, guides, contracts }: Sprint, view: object): string {
  const common = prompts.fill(commonPrompt, {
    goal: run.task,
    subfolder: settings.subfolder,
    guides,
    contracts: quoted(contracts),
  });
  return prompts.fill(template, { common, folder: settings.folder, checks: run.checks, ...view });
}

/** Every file is listed, since a lane must name them all. */
function judging(sprint: Sprint, { files }: Candidate, diff: string): string {
  const work = files.filter(({ path }) => isWork(sprint, path));
  return prompts.fill(judgingPrompt, {
    files: prompts.fileList(work, Infinity),
    diff: prompts.diffView(diff),
  });
}

function rejectionText({ explanation, checks }: Rejection): string {
  const failures = prompts
    .checkViews({ checks })
    .map(
      ({ command, ending, output }) =>
        `\`${command}\` fails (${ending}).\n\n${output ?? 'It printed nothing.'}`,
    );
  return [explanation, ...failures].join('\n\n');
}

function quoted(text: string): string {
  return text && prompts.fenced(text);
}
