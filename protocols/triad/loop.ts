import { type Answer, boards, type Ending, prose, type Round, type Run } from 'enbanc';
import { assessmentOf, labelOf, showStep } from './board.ts';
import { type Closed, close, commitSnapshot } from './closing.ts';
import { type Cycle, fixesUsed, type JudgedRound, type OpenRound } from './cycle.ts';
import { decide, outOfFixes } from './decision.ts';
import { nameDocuments, reviewerMayWrite } from './documents.ts';
import { confineToInlineTests } from './inline-tests.ts';
import type { Reply } from './replies.ts';
import { settingsSchema } from './settings.ts';
import { HUMAN_GATE, NEXT_CYCLE, UNREVIEWED } from './state.ts';
import * as turns from './turns.ts';

/** Request, verify, result and gate; then a fix, or the close. Cycles follow for as long as the operator wants. */
export async function play(run: Run): Promise<Ending> {
  const settings = settingsSchema.parse(run.settings);
  const start = { head: run.base.position.head, tree: run.base.tree };
  let cycle: Cycle = { settings, number: 1, start, handover: {}, judged: [], assessments: [] };

  for (;;) {
    const open = await beginRound(run, cycle);
    const judged = await judge(open, await requestOf(open));
    cycle.judged.push(judged);
    if (judged.gate.answer?.choice === 'reject') return null;
    const closed = judged.gate.passed && (await close(open, judged));
    if (!closed) continue;

    const { choice, text } = await askHuman(open, closed);
    if (choice !== NEXT_CYCLE) return judged.gate;
    const handover = { ...closed.handover, message: text ?? closed.handover.message };
    cycle = { settings, number: cycle.number + 1, start: closed.end, handover, judged: [], assessments: [] };
  }
}

async function beginRound(run: Run, cycle: Cycle): Promise<OpenRound> {
  const round = await run.round(labelOf(cycle));
  // The Swedish locale writes the local date as YYYY-MM-DD.
  const documents = await round.step('names', ({ folder }) =>
    nameDocuments(folder, new Date().toLocaleDateString('sv')),
  );
  return { cycle, round, documents, failed: [] };
}

async function requestOf(open: OpenRound): Promise<Reply<'request'>> {
  const last = open.cycle.judged.at(-1);
  if (!last) return turns.implement(open);
  // Work that passed and was not closed has changed after its gate. It needs a new review, and no fix.
  if (last.gate.passed) return { artifact: last.request.artifact };
  const { artifact, message } = await turns.fix(open, last);
  return artifact === undefined ? turns.requestAfterFix(open, last, message) : { artifact, message };
}

async function judge(open: OpenRound, request: Reply<'request'>): Promise<JudgedRound> {
  const { cycle, round } = open;
  const { docs, maxFixes } = cycle.settings;
  const claim = request.message ?? request.artifact;
  showStep(open, 'checks');
  const submitted = await round.candidate({ claim, since: cycle.start.tree });
  if (!submitted.green) open.failed.push('checks');
  const files = await commitSnapshot(open, submitted);
  const verified = await turns.verify(open, submitted, request, files);
  const result = await turns.result(open, submitted, request, verified.message);
  const candidate = await round.amend(submitted, reviewerMayWrite(docs));
  await confineToInlineTests(open, submitted, candidate);

  open.failed = [...(candidate.green ? [] : ['checks']), ...(result.passed ? [] : ['result'])];
  const assessment = assessmentOf(cycle, submitted, candidate, result);
  cycle.assessments.push(assessment);
  showStep(open, 'gate');
  assessment.secondOpinions = await round.secondOpinions(candidate);
  showStep(open, 'gate');
  const decision = boards.withDissent(decide(result, candidate), cycle.assessments);
  const isOutOfFixes = !decision.passed && fixesUsed(cycle) >= maxFixes;
  const escalate = isOutOfFixes ? outOfFixes(maxFixes, decision, result) : null;
  return { request, candidate, result, gate: await round.gate(candidate, decision, { escalate }) };
}

async function askHuman(open: OpenRound, { commits, handover, end }: Closed): Promise<Answer> {
  const { cycle, round } = open;
  const detail = [
    ...commits,
    '',
    handover.task
      ? `The next task: ${handover.task}`
      : 'No next task is written down. Give one with `enbanc triad gate MESSAGE`.',
    ...(handover.message ? [`From the reviewer: ${handover.message}`] : []),
  ].join('\n');
  showStep(open, 'human gate');
  const answer = await round.ask(
    `Cycle ${cycle.number} is closed and committed. Go on to the next?`,
    { [NEXT_CYCLE]: 'Begin the next cycle', finish: 'Finish the run' },
    { kind: HUMAN_GATE, detail },
  );
  const last = answer.choice === NEXT_CYCLE ? answer : ((await askAboutEdits(round, end.tree)) ?? answer);
  showStep(open, null);
  return last;
}

/**
 * A next cycle would review what was edited at the human gate. When the run finishes nobody does, and yet the pass
 * would cover those files. Returns null once there is no such edit.
 */
async function askAboutEdits(round: Round, closedTree: string): Promise<Answer | null> {
  for (;;) {
    const paths = await round.step('finish', async (world) =>
      (await world.changes(closedTree, await world.currentTree())).map(({ path }) => path),
    );
    // In older journals the step has no result.
    if (!paths?.length) return null;
    const text = `Changed since the last close, and not reviewed: ${prose.listed(paths)}.`;
    const answer = await round.ask(
      text,
      {
        [NEXT_CYCLE]: 'Begin the next cycle, which reviews them',
        retry: 'I have taken them out: check again',
        allow: { label: 'Finish all the same, as an override', accepts: true },
      },
      { kind: UNREVIEWED, detail: paths.join('\n') },
    );
    if (answer.choice === 'allow') await round.step('allowed', (world) => world.warn(text));
    if (answer.choice !== 'retry') return answer;
  }
}
