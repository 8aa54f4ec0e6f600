import { Complaint, type Round, repo, type World } from 'enbanc';
import { validAnswer } from '../answers.ts';
import { leadPassBrief } from '../briefs.ts';
import { committedAt } from '../history/commits.ts';
import { beginIteration, type Iteration, log, step } from '../iteration.ts';
import { digest } from '../mailbox/human.ts';
import { appendLog } from '../mailbox/log.ts';
import { parsePlan } from '../mailbox/plan.ts';
import { isLive, parseQueue, withFault, withRetired } from '../mailbox/queue.ts';
import { BACKPRESSURE, type Backlog, backlogOf, entryKey, isClear } from '../rules/backlog.ts';
import { LEAD_FILES } from '../turns/mailbox-guard.ts';
import { takeLeadsTurn } from '../turns/take-turn.ts';
import { notify, type OpenLoopState, restoreSections, waitFor } from './state.ts';

export const IDLE_PASSES = 3;

/**
 * Why the lead's passes ended. `alone`: the evaluator had finished when the run reached its cap, and a resume has
 * granted more iterations since.
 */
type LeadEnding = 'settled' | 'halted' | 'idle' | 'out-of-iterations' | 'alone';

/** The lead's passes, each an iteration. The lead waits for a grade only when it has nothing else to do. */
export class LeadLoop {
  readonly #state: OpenLoopState;
  readonly #rounds: AsyncIterator<Round>;
  #isIterationSpent = false;
  #idlePasses = 0;

  constructor(state: OpenLoopState, rounds: AsyncIterator<Round>) {
    this.#state = state;
    this.#rounds = rounds;
  }

  /** `demand` is a verdict that calls for a pass, whatever the queue says. */
  async work(demand: string | null): Promise<LeadEnding> {
    const ending = await this.#passes(demand);
    this.#state.isLeadDone = true;
    notify(this.#state);
    return ending;
  }

  /** Has the next pass begin a new iteration. */
  spendIteration(): void {
    this.#isIterationSpent = true;
  }

  async #passes(demand: string | null): Promise<LeadEnding> {
    const state = this.#state;
    const scope = state.iteration.round.scope('lead');
    for (let verdict = demand; this.#idlePasses < IDLE_PASSES; verdict = null) {
      const backlog = await waitFor(state, scope, () => lookForWork(state, verdict !== null));
      if (typeof backlog === 'string') return backlog;
      if (this.#isIterationSpent) {
        const next = await this.#rounds.next();
        if (next.done) return 'out-of-iterations';
        state.iteration = await beginIteration(
          state.iteration,
          next.value,
          state.iteration.number + 1,
          'lead-running',
        );
      }
      this.spendIteration();
      this.#idlePasses = (await leadPass(state, backlog, verdict)) ? 0 : this.#idlePasses + 1;
      notify(state);
    }
    this.#idlePasses = 0;
    return 'idle';
  }
}

function lookForWork(
  { iteration: { mailbox }, refusals, graded, stop, isEvaluatorDone }: OpenLoopState,
  isDemanded: boolean,
): Backlog | LeadEnding | null {
  if (stop) return 'halted';
  if (isEvaluatorDone) return 'alone';
  const queue = parseQueue(mailbox.read('QUEUE.md'));
  const backlog = backlogOf(parsePlan(mailbox.read('PLAN.md')), queue, refusals);
  if (isDemanded || !isClear(backlog)) return backlog;
  return queue.latest.every((entry) => graded.has(entryKey(entry))) ? 'settled' : null;
}

/** Returns whether the pass changed anything. */
async function leadPass(state: OpenLoopState, backlog: Backlog, verdict: string | null): Promise<boolean> {
  const { iteration } = state;
  const { mailbox, number } = iteration;
  const answer = await validAnswer(iteration, state.answer);
  if (backlog.next) iteration.begun.push(backlog.next);
  const before = await step(iteration, 'before-pass', async (world) => ({
    progress: await progressOf(iteration, world, backlog),
    retired: parseQueue(mailbox.read('QUEUE.md')).retired.map(({ slice }) => slice),
  }));

  const { reply, logged, commits } = await takeLeadsTurn(iteration, {
    job: 'plan',
    brief: leadPassBrief(iteration, { ...backlog, answer, verdict }),
    env: { TRIO_KIND: 'lead-pass', TRIO_SLICE: backlog.faults[0]?.slice ?? backlog.next ?? '' },
    // The evaluator may write QUEUE.md and VERDICT.md during this turn.
    owns: [...LEAD_FILES, 'QUEUE.md', 'VERDICT.md'],
    commits: true,
    collect: (result) =>
      backlog.isBackedUp ? underBackpressure(iteration, backlog, before.retired, result) : result,
  });

  return step(iteration, 'after-pass', async (world) => {
    for (const { slice, sha } of commits) {
      const at = await committedAt(new repo.Git(world.root), sha);
      mailbox.write('QUEUE.md', withRetired(mailbox.read('QUEUE.md'), { slice, sha, at }));
    }
    restoreFaults(state);
    restoreSections(state);
    if (!logged.some(({ role }) => role === 'lead'))
      appendLog(mailbox, number, 'lead', reply.trim().split('\n')[0] ?? '');
    return (await progressOf(iteration, world, backlog)) !== before.progress;
  });
}

function underBackpressure(
  { mailbox }: Iteration,
  backlog: Backlog,
  retired: string[],
  result: string,
): string {
  const queue = parseQueue(mailbox.read('QUEUE.md'));
  const left = queue.faults.filter(
    (fault) => isLive(fault) && backlog.faults.some(({ id }) => id === fault.id),
  );
  const started = queue.latest.find(({ slice }) => !retired.includes(slice));
  if (!started || left.length < BACKPRESSURE) return result;
  const ids = left.map(({ id }) => id).join(', ');
  throw new Complaint(
    `The slice ${started.slice} was started while the faults ${ids} were live. Fix those first.`,
  );
}

/** The lead may have saved its copy of the queue over a fault that came in meanwhile. */
function restoreFaults({ iteration, faults }: OpenLoopState): void {
  const { mailbox } = iteration;
  const { faults: present, problems } = parseQueue(mailbox.read('QUEUE.md'));
  // A fault that cannot be read is not gone, and the lead's next pass is told of it.
  if (problems.length > 0) return;
  const lost = faults.filter(
    (fault) => isLive(fault) && !present.some(({ id, reason }) => id === fault.id || reason === fault.reason),
  );
  for (const fault of lost) {
    mailbox.write('QUEUE.md', withFault(mailbox.read('QUEUE.md'), fault));
    log(iteration, `fault ${fault.id} was missing from QUEUE.md, and was put back`);
  }
}

/** A digest of all that a pass can change. It leaves out what the evaluator may change at the same time. */
async function progressOf({ mailbox }: Iteration, world: World, backlog: Backlog): Promise<string> {
  const { retired, faults, problems } = parseQueue(mailbox.read('QUEUE.md'));
  const statuses = backlog.faults.map(({ id }) => faults.find((fault) => fault.id === id)?.status);
  const { slices } = parsePlan(mailbox.read('PLAN.md'));
  const { head } = await world.position();
  return digest(
    JSON.stringify([head, await world.currentTree(), slices, retired, statuses, problems.length]),
  );
}
