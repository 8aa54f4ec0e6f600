import type { Gate, Round } from 'enbanc';
import { askHuman, type Stop } from '../answers.ts';
import type { Start } from '../entry.ts';
import { breachesOf, commitGate, expectsCode } from '../history/commit-gate.ts';
import { beginIteration, type Loop, roundsFrom, setState, step, stopsInError } from '../iteration.ts';
import { judge } from '../judgement.ts';
import { blockingIssuesIn } from '../mailbox/criteria.ts';
import { isLive, parseQueue, withFault } from '../mailbox/queue.ts';
import { isSameCommit, joinVerdict, parseVerdict, splitVerdict } from '../mailbox/verdict.ts';
import { entryKey } from '../rules/backlog.ts';
import type { Evaluation } from '../rules/evaluation.ts';
import { route } from '../rules/routing.ts';
import { evaluatorLoop } from './evaluator.ts';
import { IDLE_PASSES, LeadLoop } from './lead.ts';
import type { OpenLoopState } from './state.ts';

/** A pass ends at no gate. Only the iteration in which the whole is judged has checks and a gate. */
export const OPEN_STAGES = ['lead', 'evaluator'];

/** The lead builds on while the evaluator grades behind it. When both have nothing left, the whole is judged. */
export async function openLoop(loop: Loop, start: Start): Promise<Gate | null> {
  const rounds = roundsFrom(loop, start.number)[Symbol.asyncIterator]();
  const first = await rounds.next();
  if (first.done) return null;
  const state = await readState(loop, start, first.value);
  const lead = new LeadLoop(state, rounds);
  let verdict = splitVerdict(start.verdict).head;
  let demand = start.answer ? verdict : null;

  for (;;) {
    state.isLeadDone = false;
    state.isEvaluatorDone = false;
    const [ending] = await Promise.all([lead.work(demand), evaluatorLoop(state)]);
    demand = null;
    if (ending === 'alone') continue;
    if (ending === 'idle') {
      demand = `${IDLE_PASSES} lead passes in a row changed nothing`;
      if (await stopsInError(state.iteration, demand)) return null;
      continue;
    }
    if (state.stop) {
      demand = state.stop.verdict;
      await askOperator(state, state.stop);
      continue;
    }
    if (ending === 'out-of-iterations') {
      // The last pass was not cut short, so the next run must not take it up under the same number.
      await step(state.iteration, 'rested', () => setState(loop.mailbox, { phase: 'idle' }));
      return null;
    }

    lead.spendIteration();
    const { iteration, answer } = state;
    const gate = await step(iteration, 'commit-gate', () =>
      commitGate(iteration.mailbox, { plannedAt: iteration.plannedAt }),
    );
    if (breachesOf(gate).length > 0) {
      demand = `gate breach after lead: ${breachesOf(gate).join('; ')}`;
      if (await stopsInError(iteration, demand)) return null;
      continue;
    }

    iteration.round.showPipeline(['lead', 'checks', 'evaluator', 'gate']);
    const author = { role: 'lead', isDone: true };
    const work = {
      author,
      claim: '',
      expectsCode: expectsCode(gate),
      previous: verdict,
      answer,
      scouting: null,
    };
    const judged = await judge(iteration, work);
    if ('passed' in judged) return judged;
    verdict = judged.text;
    demand = verdict;
    state.answer = null;
    const { status } = route(judged.ruling, 0);
    if (status === 'blocked' || status === 'needs_human') {
      await askOperator(state, { status, verdict, iteration: state.iteration.number });
    } else await addFaults(state, judged);
  }
}

async function readState(loop: Loop, { number, answer }: Start, round: Round): Promise<OpenLoopState> {
  const { mailbox } = loop;
  const iteration = await beginIteration(loop, round, number, 'lead-running');
  const { graded, faults, sections } = await step(iteration, 'queue', () => {
    const queue = parseQueue(mailbox.read('QUEUE.md'));
    const { sections } = splitVerdict(mailbox.read('VERDICT.md'));
    const { grades } = parseVerdict(sections, true);
    if (answer) takeDownVerdict(loop);
    const done = queue.retired.filter((entry) =>
      grades.some(({ slice, sha }) => slice === entry.slice && isSameCommit(sha, entry.sha)),
    );
    return { graded: done.map(entryKey), faults: queue.faults, sections };
  });
  return {
    iteration,
    graded: new Set(graded),
    refusals: new Map(),
    faults,
    sections,
    answer,
    stop: null,
    isLeadDone: false,
    isEvaluatorDone: false,
    events: new EventTarget(),
  };
}

async function askOperator(state: OpenLoopState, stop: Stop): Promise<void> {
  const { iteration } = state;
  state.answer = await askHuman(iteration, stop);
  state.stop = null;
  await step(iteration, 'answered', () => {
    takeDownVerdict(iteration);
    setState(iteration.mailbox, { status: 'running', phase: 'idle' });
  });
}

/** An answered verdict at the top of the file would halt both loops again. */
function takeDownVerdict({ mailbox }: Loop): void {
  mailbox.write('VERDICT.md', joinVerdict('', splitVerdict(mailbox.read('VERDICT.md')).sections));
}

/** An ITERATE on the whole leaves faults in the queue, also where the evaluator wrote none itself. */
async function addFaults(state: OpenLoopState, { ruling, text }: Evaluation): Promise<void> {
  const { mailbox } = state.iteration;
  state.faults = await step(state.iteration, 'faults', async (world) => {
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
