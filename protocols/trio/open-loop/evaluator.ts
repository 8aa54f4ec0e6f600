import { Complaint, type Prompt, repo, type World } from 'enbanc';
import { validAnswer } from '../answers.ts';
import { gradeBrief } from '../briefs.ts';
import { breachesOf, commitGate } from '../history/commit-gate.ts';
import { commitsIn, reachable } from '../history/commits.ts';
import { type Iteration, log, step } from '../iteration.ts';
import { appendLog } from '../mailbox/log.ts';
import { parsePlan, type Slice } from '../mailbox/plan.ts';
import { parseQueue, withFault } from '../mailbox/queue.ts';
import { gradeHeading, joinVerdict, splitVerdict } from '../mailbox/verdict.ts';
import { assessmentOf } from '../rules/assessment.ts';
import { entryKey } from '../rules/backlog.ts';
import { type Evaluation, reviewOf, summaryOf } from '../rules/evaluation.ts';
import { faultOf, gradeIn, sectionsOn } from '../rules/grading.ts';
import { objectionsIn } from '../rules/shipping.ts';
import { guardMailbox, LEAD_FILES } from '../turns/mailbox-guard.ts';
import { environment } from '../turns/take-turn.ts';
import { notify, type OpenLoopState, restoreSections, waitFor } from './state.ts';

/** A retired entry that waits for its grade. */
interface Due {
  slice: Slice;
  sha: string;
  /** What the slice's first commit was built on. */
  base: string;
  /** Why it cannot be graded. */
  refusal: string | null;
  /** How many sections VERDICT.md had on this commit before the turn. Those are not this evaluator's. */
  earlier: number;
  /** The mailbox's iteration when it was found. */
  number: number;
}

/** Grades each slice's latest retired commit, in a copy, until the lead is done and none is left. */
export async function evaluatorLoop(state: OpenLoopState): Promise<void> {
  // The lead begins new rounds meanwhile, so these steps need a scope of their own.
  const scope = state.iteration.round.scope('evaluator');
  const opening = { ...state.iteration, scope };
  for (;;) {
    const due = await waitFor(state, scope, (world) => lookForEntry(state, world));
    if (due === 'done') break;
    const key = entryKey({ slice: due.slice.id, sha: due.sha });
    const iteration = { ...opening, number: due.number };
    if (due.refusal) {
      await step(iteration, 'refused', () => log(iteration, `not graded: ${due.refusal}`));
      state.refusals.set(key, due.refusal);
    } else if (await grade(state, iteration, due)) state.graded.add(key);
    notify(state);
  }
  state.isEvaluatorDone = true;
}

async function lookForEntry(state: OpenLoopState, { root }: World): Promise<Due | 'done' | null> {
  const { mailbox, plannedAt, scope, number } = state.iteration;
  const { isLeadDone } = state;
  if (state.stop) return 'done';
  // Problems are ignored here, since the lead may be halfway through a file. Its next pass is told of any that remain.
  const slices = parsePlan(mailbox.read('PLAN.md')).slices ?? [];
  const [next] = parseQueue(mailbox.read('QUEUE.md')).latest.flatMap((entry) => {
    const slice = slices.find(({ id }) => id === entry.slice);
    const isSeen = state.graded.has(entryKey(entry)) || state.refusals.has(entryKey(entry));
    return slice && !isSeen ? { slice, sha: entry.sha } : [];
  });
  if (!next) return isLeadDone ? 'done' : null;

  const { slice, sha } = next;
  const git = new repo.Git(root);
  const gate = await commitGate(mailbox, { only: slice.id, plannedAt });
  if (gate.errors.length > 0) return null;
  const unreachable = (await reachable(git, sha)) ? [] : [`${sha} is no commit that HEAD contains`];
  const [breach] = [...breachesOf(gate), ...unreachable];
  const [parent] = await commitsIn(git, '-1', `${gate.slices[0]?.commits.at(-1) ?? sha}^`, '--');
  return {
    slice,
    sha,
    base: parent?.sha ?? scope.base.commit,
    refusal: breach ? `${slice.id} is retired, but ${breach}. Commit it, and retire it again.` : null,
    earlier: sectionsOn(mailbox.read('VERDICT.md'), slice.id, sha).length,
    number,
  };
}

/** Returns false when the evaluator needs a person before it can give a grade. */
async function grade(state: OpenLoopState, iteration: Iteration, due: Due): Promise<boolean> {
  const { scope, mailbox, number } = iteration;
  const { slice, sha, base } = due;
  const answer = await validAnswer(iteration, state.answer);
  const candidate = await scope.candidate({ part: { label: slice.id, commit: sha, base } });
  const owns = [...LEAD_FILES, 'QUEUE.md', 'VERDICT.md'];
  const name = entryKey({ slice: slice.id, sha });
  const guard = guardMailbox(iteration, { name, role: 'evaluator', owns, isConcurrent: true });
  const brief: Prompt = ({ diff }) => gradeBrief(iteration, { slice, sha, diff, answer });
  const { reply: evaluation, excused } = await scope.reviewBy<string, Evaluation>(
    'evaluator',
    candidate,
    brief,
    {
      job: 'evaluate',
      env: environment(iteration, { TRIO_KIND: 'slice-eval', TRIO_SLICE: slice.id, TRIO_SHA: sha }),
      prepare: guard.prepare,
      collect: (reply) => collect(iteration, due, reply),
      toReview: reviewOf,
    },
  );
  const { assessments } = iteration.progress;
  const author = { role: 'lead', isDone: true };
  assessments.push(
    assessmentOf(
      evaluation,
      { label: String(number), part: slice.id, author, isExcused: excused },
      assessments,
    ),
  );
  const { word } = evaluation.ruling;
  if (word === 'BLOCKED' || word === 'NEEDS_HUMAN') {
    state.stop = {
      status: word === 'BLOCKED' ? 'blocked' : 'needs_human',
      verdict: evaluation.text,
      iteration: number,
    };
  }

  const logged = await guard.settle();
  const { faults, sections } = await step(iteration, 'entered', () => {
    enter(iteration, due, evaluation);
    restoreSections(state);
    if (!logged.some(({ role }) => role === 'evaluator')) {
      appendLog(
        mailbox,
        number,
        'evaluator',
        `${summaryOf(evaluation)} (slice ${slice.id} @${sha.slice(0, 7)})`,
      );
    }
    return {
      faults: parseQueue(mailbox.read('QUEUE.md')).faults,
      sections: splitVerdict(mailbox.read('VERDICT.md')).sections,
    };
  });
  state.faults = faults;
  state.sections = sections;
  return state.stop === null;
}

function collect({ mailbox }: Iteration, { slice, sha, earlier }: Due, reply: string): Evaluation {
  const evaluation = gradeIn({ reply, file: mailbox.read('VERDICT.md'), earlier }, slice.id, sha);
  const heading = gradeHeading({ slice: slice.id, sha, word: 'SHIP' });
  if (!evaluation)
    throw new Complaint(`There is no grade. Start your reply with "${heading}", or the same with ITERATE.`);
  const objections = evaluation.ruling.word === 'SHIP' ? objectionsIn(evaluation.text) : [];
  if (objections.length > 0)
    throw new Complaint(objections.join('\n').replaceAll('VERDICT.md', 'Your grade'));
  return evaluation;
}

/** Writes the grade and its fault into the mailbox, unless the evaluator has done so itself. */
function enter({ mailbox }: Iteration, { slice, sha, earlier }: Due, evaluation: Evaluation): void {
  const { word } = evaluation.ruling;
  const file = mailbox.read('VERDICT.md');
  if (word === 'BLOCKED' || word === 'NEEDS_HUMAN') {
    mailbox.write('VERDICT.md', joinVerdict(evaluation.text, splitVerdict(file).sections));
    return;
  }
  if (sectionsOn(file, slice.id, sha).slice(earlier).at(-1)?.ruling.word !== word) {
    const section = `${gradeHeading({ slice: slice.id, sha, word })}\n${evaluation.text}`.trim();
    mailbox.append('VERDICT.md', `${file.trim() === '' ? '' : '\n'}${section}`);
  }
  const queue = mailbox.read('QUEUE.md');
  const isEntered = parseQueue(queue).faults.some(
    (fault) => fault.slice === slice.id && sha.startsWith(fault.observed_at),
  );
  if (word === 'ITERATE' && !isEntered)
    mailbox.write('QUEUE.md', withFault(queue, faultOf(evaluation, slice, sha)));
}
