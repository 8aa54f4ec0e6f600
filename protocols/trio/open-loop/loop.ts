import type { Outcome } from 'enbanc';
import { askHuman, type Stop } from '../answers.ts';
import type { Start } from '../entry.ts';
import { breachesOf, commitGate, expectsCode } from '../history/commit-gate.ts';
import { judge } from '../judgement.ts';
import { blockingIssuesIn } from '../mailbox/criteria.ts';
import { isLive, parseQueue, withFault } from '../mailbox/queue.ts';
import { isSameCommit, joinVerdict, parseVerdict, splitVerdict } from '../mailbox/verdict.ts';
import { entryKey } from '../rules/backlog.ts';
import type { Evaluation } from '../rules/evaluation.ts';
import { route } from '../rules/routing.ts';
import { iterationsFrom, type Loop, setState, sit, step, stopsInError } from '../sitting.ts';
import { evaluatorLoop } from './evaluator.ts';
import type { Floor } from './floor.ts';
import { IDLE_PASSES, LeadLoop } from './lead.ts';

/** The lead builds on while the evaluator grades behind it. When both have nothing left, the whole is judged. */
export async function openLoop(loop: Loop, start: Start): Promise<Outcome> {
  const iterations = iterationsFrom(loop, start.number)[Symbol.asyncIterator]();
  const first = await iterations.next();
  if (first.done) return 'rejected';
  const floor = await openFloor(loop, start, first.value);
  const lead = new LeadLoop(floor, iterations);
  let verdict = splitVerdict(start.verdict).head;
  let demand = start.answer ? verdict : null;

  for (let round = 1; ; round++) {
    floor.isLeadDone = false;
    const [ending] = await Promise.all([lead.work(round, demand), evaluatorLoop(floor, round)]);
    if (ending === 'idle') {
      demand = `${IDLE_PASSES} lead passes in a row changed nothing`;
      if (await stopsInError(floor.sitting, demand)) return 'rejected';
      continue;
    }
    if (floor.stop) {
      demand = floor.stop.verdict;
      await hearOperator(floor, `round-${round}`, floor.stop);
      continue;
    }
    if (ending === 'out-of-iterations') return outOfIterations(floor);

    lead.spendIteration();
    const { sitting, answer } = floor;
    const gate = await step(sitting, 'commit-gate', () =>
      commitGate(sitting.mailbox, { plannedAt: sitting.plannedAt }),
    );
    if (breachesOf(gate).length > 0) {
      demand = `gate breach after lead: ${breachesOf(gate).join('; ')}`;
      if (await stopsInError(sitting, demand)) return 'rejected';
      continue;
    }

    const work = { claim: '', expectsCode: expectsCode(gate), previous: verdict, answer, scouting: null };
    const judged = await judge(sitting, work);
    if (typeof judged === 'string') return judged;
    verdict = judged.text;
    demand = verdict;
    floor.answer = null;
    const { status } = route(judged.ruling, 0);
    if (status === 'blocked' || status === 'needs_human') {
      await hearOperator(floor, `round-${round}`, { status, verdict, iteration: floor.sitting.number });
    } else await addFaults(floor, judged);
  }
}

async function openFloor(
  loop: Loop,
  { number, answer }: Start,
  iteration: Floor['sitting']['iteration'],
): Promise<Floor> {
  const { mailbox } = loop;
  const sitting = await sit(loop, iteration, number, { phase: 'lead-running' });
  const { graded, faults, sections } = await step(sitting, 'floor', () => {
    const queue = parseQueue(mailbox.read('QUEUE.md'));
    const { sections } = splitVerdict(mailbox.read('VERDICT.md'));
    const { grades } = parseVerdict(sections, true);
    if (answer) takeDownVerdict(loop);
    const done = queue.retired.filter((entry) =>
      grades.some(({ slice, sha }) => slice === entry.slice && isSameCommit(sha, entry.sha)),
    );
    return { graded: done.map(entryKey), faults: queue.faults, sections };
  });
  const bell = new EventTarget();
  return {
    sitting,
    graded: new Set(graded),
    refusals: new Map(),
    faults,
    sections,
    answer,
    stop: null,
    isLeadDone: false,
    bell,
  };
}

/** The last pass was not cut short, so the next run must not take it up under the same number. */
async function outOfIterations({ sitting }: Floor): Promise<Outcome> {
  await step(sitting, 'rested', () => setState(sitting.mailbox, { phase: 'idle' }));
  return 'rejected';
}

async function hearOperator(floor: Floor, key: string, stop: Stop): Promise<void> {
  const { sitting } = floor;
  floor.answer = await askHuman(sitting, key, stop);
  floor.stop = null;
  await step(sitting, `${key}/answered`, () => {
    takeDownVerdict(sitting);
    setState(sitting.mailbox, { status: 'running', phase: 'idle' });
  });
}

/** An answered verdict at the top of the file would halt both loops again. */
function takeDownVerdict({ mailbox }: Loop): void {
  mailbox.write('VERDICT.md', joinVerdict('', splitVerdict(mailbox.read('VERDICT.md')).sections));
}

/** An ITERATE on the whole leaves faults in the queue, also where the evaluator wrote none itself. */
async function addFaults(floor: Floor, { ruling, text }: Evaluation): Promise<void> {
  const { mailbox } = floor.sitting;
  floor.faults = await step(floor.sitting, 'faults', async (world) => {
    let queue = mailbox.read('QUEUE.md');
    const { faults, latest } = parseQueue(queue);
    const issues = blockingIssuesIn(text).map((issue) => issue.text);
    const reasons = issues.length > 0 ? issues : ['the work as a whole did not pass: see VERDICT.md'];
    const slice = latest.at(-1)?.slice;
    const { head } = await world.position();
    if (slice && head && !faults.some(isLive)) {
      const scope = ruling.scope === 'local' ? ruling.paths : ['design'];
      for (const reason of reasons) queue = withFault(queue, { slice, observed_at: head, scope, reason });
    }
    mailbox.write('QUEUE.md', queue);
    setState(mailbox, { phase: 'idle' });
    return parseQueue(queue).faults;
  });
}
