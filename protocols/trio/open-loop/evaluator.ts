import { Complaint, repo, type World } from 'enbanc';
import { deliverable } from '../answers.ts';
import { gradeBrief } from '../briefs.ts';
import { breachesOf, commitGate } from '../history/commit-gate.ts';
import { commitsIn, reachable } from '../history/commits.ts';
import { appendLog } from '../mailbox/log.ts';
import { parsePlan, type Slice } from '../mailbox/plan.ts';
import { parseQueue, withFault } from '../mailbox/queue.ts';
import { gradeHeading, joinVerdict, splitVerdict } from '../mailbox/verdict.ts';
import { entryKey } from '../rules/backlog.ts';
import { type Evaluation, reviewOf, summaryOf } from '../rules/evaluation.ts';
import { faultOf, gradeIn, sectionsOn } from '../rules/grading.ts';
import { objectionsIn } from '../rules/shipping.ts';
import { log, type Sitting, step } from '../sitting.ts';
import { custodyOf, LEAD_FILES } from '../turns/custody.ts';
import { environment } from '../turns/perform.ts';
import { type Floor, restoreSections, ring, waitFor } from './floor.ts';

interface Due {
  slice: Slice;
  sha: string;
  /** What the slice's first commit was built on. */
  base: string;
  /** Why it cannot be graded. */
  refusal: string | null;
  /** The sections on it that are in VERDICT.md already, and so are not this evaluator's. */
  earlier: number;
  /** The mailbox's iteration when it was found. */
  number: number;
}

/** Grades each slice's latest retired commit, in a copy, until the lead is done and none is left. */
export async function evaluatorLoop(floor: Floor, round: number): Promise<void> {
  // Its steps go by this round's first iteration, since the lead's move on at a pace of their own.
  const opening = floor.sitting;
  for (let turn = 1; ; turn++) {
    const name = `round-${round}/grade-${turn}`;
    const due = await waitFor(floor, name, (world) => lookForEntry(floor, world));
    if (due === 'done') return;
    const key = entryKey({ slice: due.slice.id, sha: due.sha });
    const sitting = { ...opening, number: due.number };
    if (due.refusal) {
      await step(sitting, `${name}/refused`, () => log(sitting, `not graded: ${due.refusal}`));
      floor.refusals.set(key, due.refusal);
    } else if (await grade(floor, sitting, name, due)) floor.graded.add(key);
    ring(floor);
  }
}

async function lookForEntry(floor: Floor, { root }: World): Promise<Due | 'done' | null> {
  const { mailbox, plannedAt, run, number } = floor.sitting;
  const { isLeadDone } = floor;
  if (floor.stop) return 'done';
  // The lead may be halfway through a file. What is still wrong after its pass is put to its next.
  const slices = parsePlan(mailbox.read('PLAN.md')).slices ?? [];
  const [next] = parseQueue(mailbox.read('QUEUE.md')).latest.flatMap((entry) => {
    const slice = slices.find(({ id }) => id === entry.slice);
    const isSeen = floor.graded.has(entryKey(entry)) || floor.refusals.has(entryKey(entry));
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
    base: parent?.sha ?? run.base.commit,
    refusal: breach ? `${slice.id} is retired, but ${breach}. Commit it, and retire it again.` : null,
    earlier: sectionsOn(mailbox.read('VERDICT.md'), slice.id, sha).length,
    number,
  };
}

/** Returns false when the evaluator needs a person before it can give a grade. */
async function grade(floor: Floor, sitting: Sitting, name: string, due: Due): Promise<boolean> {
  const { run, mailbox, number } = sitting;
  const { slice, sha, base } = due;
  const answer = await deliverable(sitting, name, floor.answer);
  const submission = await run.submit(`${name}/submitted`, {
    label: slice.id,
    commit: sha,
    base,
  });
  const owns = [...LEAD_FILES, 'QUEUE.md', 'VERDICT.md'];
  const custody = custodyOf(sitting, { name, role: 'evaluator', owns, isAside: true });
  const reviewed = await run.review<string, Evaluation>('evaluator', submission, {
    job: 'evaluate',
    dispensable: false,
    brief: ({ diff }) => gradeBrief(sitting, { slice, sha, diff, answer }),
    env: environment(sitting, { TRIO_KIND: 'slice-eval', TRIO_SLICE: slice.id, TRIO_SHA: sha }),
    prepare: custody.prepare,
    collect: (reply) => collect(sitting, due, reply),
    toReview: reviewOf,
  });
  if (!reviewed) throw new Error('The evaluator gave no grade.');
  const evaluation = reviewed.reply;
  const { word } = evaluation.ruling;
  if (word === 'BLOCKED' || word === 'NEEDS_HUMAN') {
    floor.stop = {
      status: word === 'BLOCKED' ? 'blocked' : 'needs_human',
      verdict: evaluation.text,
      iteration: number,
    };
  }

  const logged = await custody.settle();
  const { faults, sections } = await step(sitting, `${name}/entered`, () => {
    enter(sitting, due, evaluation);
    restoreSections(floor);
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
  floor.faults = faults;
  floor.sections = sections;
  return floor.stop === null;
}

function collect({ mailbox }: Sitting, { slice, sha, earlier }: Due, reply: string): Evaluation {
  const evaluation = gradeIn({ reply, file: mailbox.read('VERDICT.md'), earlier }, slice.id, sha);
  const heading = gradeHeading({ slice: slice.id, sha, word: 'SHIP' });
  if (!evaluation)
    throw new Complaint(`There is no grade. Start your reply with "${heading}", or the same with ITERATE.`);
  const objections = evaluation.ruling.word === 'SHIP' ? objectionsIn(evaluation.text) : [];
  if (objections.length > 0)
    throw new Complaint(objections.join('\n').replaceAll('VERDICT.md', 'Your grade'));
  return evaluation;
}

/** Writes what the evaluator left to the supervisor. One in a sandbox cannot reach the mailbox from its copy. */
function enter({ mailbox }: Sitting, { slice, sha, earlier }: Due, evaluation: Evaluation): void {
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
