import type { Outcome, Run } from 'enbanc';
import { boardOf } from './board.ts';
import { type Closed, close } from './closing.ts';
import { commitSnapshot } from './commits.ts';
import { type Cycle, fixesUsed, type Hearing, type Round } from './cycle.ts';
import { decide, outOfFixes } from './decision.ts';
import { nameDocuments, reviewerMayWrite } from './documents.ts';
import { askHuman, NEXT_CYCLE } from './human-gate.ts';
import { confineToInlineTests } from './inline-tests.ts';
import type { Reply } from './replies.ts';
import { settingsSchema } from './settings.ts';
import * as turns from './turns.ts';

/** Cycle after cycle, for as long as the operator opens the human gate. */
export async function play(run: Run): Promise<Outcome> {
  const settings = settingsSchema.parse(run.settings);
  let start = { head: run.base.position.head, tree: run.base.tree };
  let handover: Cycle['handover'] = {};
  let outcome: Outcome = 'accepted';

  for (let number = 1; ; number++) {
    const cycle: Cycle = { run, settings, number, start, handover, hearings: [] };
    const closed = await playCycle(cycle);
    if (!closed) return 'rejected';
    if (cycle.hearings.at(-1)?.gate.override) outcome = 'overridden';

    run.show(boardOf(cycle, 'human gate'));
    const { choice, text } = await askHuman(cycle, closed);
    run.show(boardOf(cycle, null));
    if (choice !== NEXT_CYCLE) return outcome;
    start = closed.end;
    handover = { ...closed.handover, message: text ?? closed.handover.message };
  }
}

/** Request, verify, result; then fix and again, or close. Null if the operator rejects the work. */
async function playCycle(cycle: Cycle): Promise<Closed | null> {
  for (;;) {
    const round = await beginRound(cycle);
    const hearing = await hear(round, await requestOf(round));
    cycle.hearings.push(hearing);
    if (hearing.ruling?.choice === 'reject') return null;
    const closed = hearing.gate.passed && (await close(round, hearing));
    if (closed) return closed;
  }
}

async function beginRound(cycle: Cycle): Promise<Round> {
  const { run, number, hearings } = cycle;
  const review = hearings.length + 1;
  const iteration = await run.begin({
    name: `cycle ${number}, review ${review}`,
    short: `c${number}.${review}`,
  });
  const date = await run.today(`${iteration.number}/date`);
  const documents = await run.step(`${iteration.number}/names`, ({ folder }) => nameDocuments(folder, date));
  return { cycle, iteration, documents };
}

async function requestOf(round: Round): Promise<Reply<'request'>> {
  const last = round.cycle.hearings.at(-1);
  if (!last) return turns.implement(round);
  // It passed and was not closed, so its files changed after the gate. They only need a new review.
  if (last.gate.passed) return { artifact: last.request.artifact };
  const { artifact, message } = await turns.fix(round, last);
  return artifact === undefined ? turns.sendBack(round, last, message) : { artifact, message };
}

async function hear(round: Round, request: Reply<'request'>): Promise<Hearing> {
  const { cycle, iteration } = round;
  const { docs, maxFixes } = cycle.settings;
  const submitted = await iteration.examine(request.message ?? request.artifact, { since: cycle.start.tree });
  const files = await commitSnapshot(round, submitted);
  const verified = await turns.verify(round, submitted, request, files);
  const result = await turns.result(round, submitted, request, verified.message);
  const candidate = await iteration.amend(submitted, reviewerMayWrite(docs));
  await confineToInlineTests(round, submitted, candidate);

  cycle.run.show(boardOf(cycle, 'gate'));
  const decision = decide(result, candidate);
  if (decision.passed || fixesUsed(cycle) < maxFixes) {
    return { request, candidate, result, gate: await iteration.gate(candidate, decision), ruling: null };
  }
  const escalation = outOfFixes(maxFixes, decision, result);
  const { gate, answer } = await iteration.escalate(candidate, decision, escalation);
  return { request, candidate, result, gate, ruling: answer };
}
