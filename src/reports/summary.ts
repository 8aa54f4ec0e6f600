import { counted, formatDuration } from '../base/quantities.ts';
import { ITERATIONS_TO_FIX } from '../engine/controls/resume.ts';
import { isProved } from '../engine/findings/hearing.ts';
import { citeFinding, findingsTrend, openFindings } from '../engine/findings/ledger.ts';
import { workFolder } from '../engine/plan.ts';
import type { OpenQuestion } from '../engine/questions.ts';
import {
  currentIteration,
  hasIterationsLeft,
  isOnlyReview,
  liveIterations,
  pickLines,
  seatsIn,
  waitingGate,
  warningsOf,
} from '../engine/state/queries.ts';
import type { IterationRecord, RunState } from '../engine/state/state.ts';
import { phaseOf, roleState, rolesInDialog, type Vitals, waitsUntil } from '../engine/state/status.ts';
import type { RunRecords } from '../runs/records.ts';
import { takingInstructions } from '../workspace/worktrees/taking.ts';
import { columns } from './columns.ts';
import { clockTime, cost, gateResult, iterationText, pauseReason, score, vote } from './facts.ts';
import { oneLine, plain } from './plain.ts';
import { lastTaskCommit, taskLines } from './tasks.ts';

const MOST_ITERATIONS = 10;
const MOST_FINDINGS = 5;
const MOST_DETAIL_LINES = 20;

/** Where a run stands and what to do next, in about ten lines. */
export function summary(state: RunState, records: RunRecords, vitals: Vitals | null): string {
  const figures = [iterationText(state), formatDuration(state.workedMs), cost(state)];
  const warnings = warningsOf(state, currentIteration(state));
  const { change } = state.plan;
  const body = [
    ...liveIterations(state).slice(-MOST_ITERATIONS).flatMap(iterationLines),
    ...taskLines(state),
    ...pickLines(state),
    ...(state.outcome || state.plan.tasks
      ? []
      : [
          `roles: ${seatsIn(state, currentIteration(state))
            .map(({ role }) => roleText(state, role, vitals))
            .join(', ')}`,
        ]),
    ...findingLines(state),
    ...warnings.map((warning) => `warning: ${warning}`),
    `${change ? `change: from ${change.base.label} to ${change.head.label}` : `work: ${workFolder(state.plan)}`}${changedFiles(state)}`,
    `records: ${records.folder}`,
  ];
  const heading = `${state.id}: ${standing(state, vitals)} (${figures.join(', ')})`;
  // Those of all the tasks would bury the page. The cockpit has them.
  const reports = [...(state.plan.tasks ? [] : state.reports.values())].flatMap((report) => [
    report.trim(),
    '',
  ]);
  return plain(
    [...reports, heading, ...body.map((line) => `  ${line}`), ...nextSteps(state, vitals)].join('\n'),
  );
}

/** A word or a few for where a run stands. */
export function standing(state: RunState, vitals: Vitals | null): string {
  const phase = phaseOf(state, vitals);
  if (phase === 'waiting') return 'waiting for you';
  return state.outcome ?? (phase === 'paused' ? pauseReason(state) : null) ?? phase;
}

function iterationLines({ number, label, gate, reviews }: IterationRecord): string[] {
  if (!gate) return [];
  const votes = [...reviews].flatMap(([role, review]) => {
    if (!review) return `${role} gave no review`;
    return review.vote ? `${role} ${vote(review)}` : [];
  });
  const measures = gate.decision.measures.map(({ name, value }) => `${name} ${score(value)}`);
  const advice = [...reviews].flatMap(([role, review]) =>
    review && !review.vote ? `${role}: ${oneLine(review.summary, 160)}` : [],
  );
  const indent = ' '.repeat(String(number).length + 2);
  const details = [[votes.sort().join(', '), measures.join(', ')].filter(Boolean).join('; '), ...advice];
  return [
    `${number}. ${label ? `${label.name} ` : ''}${gateResult(gate)}`,
    ...details.filter(Boolean).map((line) => indent + line),
  ];
}

function findingLines(state: RunState): string[] {
  const open = openFindings(state);
  const trend = findingsTrend(state);
  if (open.length === 0) return [];
  // The findings are what a review is for, so it shows them all.
  const lines = state.plan.change
    ? open.map(({ finding, raisedBy, proof }) => {
        const weight = `${finding.blocking ? 'blocking' : 'minor'}${isProved({ proof }) ? ', proved' : ''}`;
        return `  ${weight}: ${oneLine(citeFinding(finding), 2000)} (${raisedBy.join(', ')})`;
      })
    : open
        .slice(0, MOST_FINDINGS)
        .map(({ finding, status }) => `  ${status}: ${oneLine(citeFinding(finding), 160)}`);
  return [
    `open findings: ${open.length}${trend.length > 1 ? ` (by iteration: ${trend.slice(-MOST_ITERATIONS).join(', ')})` : ''}`,
    ...lines,
  ];
}

function changedFiles(state: RunState): string {
  const candidate = currentIteration(state)?.candidate;
  return candidate ? ` (${counted(candidate.files.length, 'file')} changed)` : '';
}

function nextSteps(state: RunState, vitals: Vitals | null): string[] {
  const { id, outcome, questions } = state;
  const resume = `\`enbanc resume ${id}\``;
  if (outcome === 'stopped')
    return [...(state.plan.tasks ? taking(state) : []), `Take it up again with ${resume}.`];
  if (outcome && state.plan.tasks) return afterTasks(state);
  if (outcome === 'rejected' && isOnlyReview(state)) {
    if (currentIteration(state)?.candidate?.empty)
      return ['There was nothing to review: the changes cancel out.'];
    return [
      `Hand the findings to an author: \`enbanc resume ${id} --max-iterations ${state.iterations.length + ITERATIONS_TO_FIX}\``,
      'Or mend them yourself, or `enbanc waive ID --reason …`, and then review again.',
    ];
  }
  if (outcome === 'rejected' && state.caps.maxIterations !== null) {
    const more = hasIterationsLeft(state) ? '' : ` --max-iterations ${state.iterations.length + 1}`;
    return [...taking(state), `Try further with \`enbanc resume ${id}${more}\`.`];
  }
  if (outcome) return [...(state.committed ? [] : taking(state)), ...afterPass(state)];

  const gate = waitingGate(state);
  const steps = [
    ...questions.flatMap((question) => questionLines(question, id)),
    ...rolesInDialog(vitals).map(({ role, reason }) => `${role} ${reason}. Answer it in its pane.`),
  ];
  const pending = state.gate?.override;
  if (pending) {
    steps.push(
      `Your override to ${pending.passed ? 'pass' : 'fail'} has not taken effect yet: ${oneLine(pending.reason)}`,
    );
  }
  if (gate && questions.length === 0) {
    steps.push(`The gate would ${gate.decision.passed ? 'pass' : 'block'}: ${gate.decision.explanation}`);
    steps.push('Agree with `enbanc continue`, or use `enbanc override pass|fail --reason …`.');
  } else if (phaseOf(state, vitals) === 'paused') {
    steps.push('Go on with `enbanc step` or `enbanc continue`.');
  }
  return [
    ...(state.plan.tasks ? taking(state) : []),
    ...steps,
    vitals ? `Watch it with \`enbanc attach ${id}\`.` : `It has no host: ${resume} goes on from here.`,
  ];
}

function afterPass({ id, committed, pushed }: RunState): string[] {
  const steps = [
    ...(committed ? [] : [[`enbanc commit ${id}`, 'commit this change, and nothing else']]),
    ...(pushed && pushed.commit === committed?.commit
      ? []
      : [[`enbanc pr ${id}`, 'push that commit, and open a pull request']]),
    [`enbanc amend "…" --run ${id}`, 'add to the task'],
    [`enbanc report ${id}`, 'print the receipt'],
  ];
  return ['Next:', ...columns(steps).map((line) => `  ${line}`)];
}

function afterTasks(state: RunState): string[] {
  const { id, outcome, plan } = state;
  if (!lastTaskCommit(state)) return [];
  const again =
    outcome === 'rejected' && plan.taskList
      ? ['After that, the same command takes up the tasks that are left.']
      : [];
  return [...taking(state), ...again, `Or push the branch and open a pull request: \`enbanc pr ${id}\``];
}

function taking(state: RunState): string[] {
  const { worktree } = state.plan;
  const hasResult = currentIteration(state)?.candidate?.empty === false || lastTaskCommit(state) !== null;
  return worktree && hasResult ? takingInstructions({ ...worktree, patch: state.patch }) : [];
}

function questionLines({ id, text, detail, choices }: OpenQuestion, run: string): string[] {
  const lines = detail.split('\n').filter(Boolean);
  const half = MOST_DETAIL_LINES / 2;
  const evidence =
    lines.length > MOST_DETAIL_LINES ? [...lines.slice(0, half), '…', ...lines.slice(-half)] : lines;
  const options = choices.map(
    (choice) => `    ${choice.id}${choice.needs ? ' --text …' : ''}: ${choice.label}`,
  );
  return [
    `${id}: ${oneLine(text)}`,
    ...evidence.map((line) => `  | ${line.slice(0, 200)}`),
    `  Answer with \`enbanc answer CHOICE --question ${id} --run ${run}\`:`,
    ...options,
  ];
}

function roleText(state: RunState, role: string, vitals: Vitals | null): string {
  const until = waitsUntil(state, role);
  return `${role} ${roleState(state, role, vitals)}${until ? ` until ${clockTime(until)}` : ''}`;
}
