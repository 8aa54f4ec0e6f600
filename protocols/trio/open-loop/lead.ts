import { Complaint, repo, type World } from 'enbanc';
import { deliverable } from '../answers.ts';
import { leadPassBrief } from '../briefs.ts';
import { committedAt } from '../history/commits.ts';
import { digest } from '../mailbox/human.ts';
import { appendLog } from '../mailbox/log.ts';
import { parsePlan } from '../mailbox/plan.ts';
import { isLive, parseQueue, withFault, withRetired } from '../mailbox/queue.ts';
import { BACKPRESSURE, type Backlog, backlogOf, entryKey, isClear } from '../rules/backlog.ts';
import { log, type Sitting, sit, step } from '../sitting.ts';
import { LEAD_FILES } from '../turns/custody.ts';
import { perform } from '../turns/perform.ts';
import { notingNewSlices } from '../turns/planning.ts';
import { type Floor, restoreSections, ring, waitFor } from './floor.ts';

export const IDLE_PASSES = 3;

type Ending = 'settled' | 'halted' | 'idle' | 'out-of-iterations';

/** The lead's passes, each an iteration. It waits for a grade only when it has nothing else to do. */
export class LeadLoop {
  readonly #floor: Floor;
  readonly #iterations: AsyncIterator<Iteration>;
  #isIterationSpent = false;
  #idlePasses = 0;

  constructor(floor: Floor, iterations: AsyncIterator<Iteration>) {
    this.#floor = floor;
    this.#iterations = iterations;
  }

  /** `demand` is a verdict that calls for a pass, whatever the queue says. */
  async work(round: number, demand: string | null): Promise<Ending> {
    const ending = await this.#passes(round, demand);
    this.#floor.isLeadDone = true;
    ring(this.#floor);
    return ending;
  }

  spendIteration(): void {
    this.#isIterationSpent = true;
  }

  async #passes(round: number, demand: string | null): Promise<Ending> {
    const floor = this.#floor;
    for (let turn = 1; this.#idlePasses < IDLE_PASSES; turn++) {
      const verdict = turn === 1 ? demand : null;
      const backlog = await waitFor(floor, `round-${round}/lead-${turn}`, () =>
        lookForWork(floor, verdict !== null),
      );
      if (typeof backlog === 'string') return backlog;
      if (this.#isIterationSpent) {
        const next = await this.#iterations.next();
        if (next.done) return 'out-of-iterations';
        floor.sitting = await sit(floor.sitting, next.value, floor.sitting.number + 1, {
          phase: 'lead-running',
        });
      }
      this.spendIteration();
      this.#idlePasses = (await leadPass(floor, backlog, verdict)) ? 0 : this.#idlePasses + 1;
      ring(floor);
    }
    this.#idlePasses = 0;
    return 'idle';
  }
}

function lookForWork(
  { sitting: { mailbox }, refusals, graded, stop }: Floor,
  isDemanded: boolean,
): Backlog | Ending | null {
  if (stop) return 'halted';
  const queue = parseQueue(mailbox.read('QUEUE.md'));
  const backlog = backlogOf(parsePlan(mailbox.read('PLAN.md')), queue, refusals);
  if (isDemanded || !isClear(backlog)) return backlog;
  return queue.latest.every((entry) => graded.has(entryKey(entry))) ? 'settled' : null;
}

/** Returns whether the pass changed anything. */
async function leadPass(floor: Floor, backlog: Backlog, verdict: string | null): Promise<boolean> {
  const { sitting } = floor;
  const { mailbox, number } = sitting;
  const answer = await deliverable(sitting, 'lead', floor.answer);
  if (backlog.next) sitting.begun.push(backlog.next);
  const before = await step(sitting, 'before-pass', async (world) => ({
    progress: await progressOf(sitting, world, backlog),
    retired: parseQueue(mailbox.read('QUEUE.md')).retired.map(({ slice }) => slice),
  }));

  const { reply, logged, commits } = await notingNewSlices(sitting, 'pass', () =>
    perform(sitting, 'lead', {
      job: 'plan',
      brief: leadPassBrief(sitting, { ...backlog, answer, verdict }),
      env: { TRIO_KIND: 'lead-pass', TRIO_SLICE: backlog.faults[0]?.slice ?? backlog.next ?? '' },
      // The evaluator writes its own two meanwhile.
      owns: [...LEAD_FILES, 'QUEUE.md', 'VERDICT.md'],
      commits: true,
      collect: (result) =>
        backlog.isBackedUp ? underBackpressure(sitting, backlog, before.retired, result) : result,
    }),
  );

  return step(sitting, 'after-pass', async (world) => {
    for (const { slice, sha } of commits) {
      const at = await committedAt(new repo.Git(world.root), sha);
      mailbox.write('QUEUE.md', withRetired(mailbox.read('QUEUE.md'), { slice, sha, at }));
    }
    restoreFaults(floor);
    restoreSections(floor);
    if (!logged.some(({ role }) => role === 'lead'))
      appendLog(mailbox, number, 'lead', reply.trim().split('\n')[0] ?? '');
    return (await progressOf(sitting, world, backlog)) !== before.progress;
  });
}

function underBackpressure(
  { mailbox }: Sitting,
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
function restoreFaults({ sitting, faults }: Floor): void {
  const { mailbox } = sitting;
  const { faults: present, problems } = parseQueue(mailbox.read('QUEUE.md'));
  // A fault that cannot be read is not gone, and the lead's next pass is told of it.
  if (problems.length > 0) return;
  const lost = faults.filter(
    (fault) => isLive(fault) && !present.some(({ id, reason }) => id === fault.id || reason === fault.reason),
  );
  for (const fault of lost) {
    mailbox.write('QUEUE.md', withFault(mailbox.read('QUEUE.md'), fault));
    log(sitting, `fault ${fault.id} was missing from QUEUE.md, and was put back`);
  }
}

/** Of all that a pass can change, and nothing that the evaluator changes beside it. */
async function progressOf({ mailbox }: Sitting, world: World, backlog: Backlog): Promise<string> {
  const { retired, faults, problems } = parseQueue(mailbox.read('QUEUE.md'));
  const statuses = backlog.faults.map(({ id }) => faults.find((fault) => fault.id === id)?.status);
  const { slices } = parsePlan(mailbox.read('PLAN.md'));
  const { head } = await world.position();
  return digest(
    JSON.stringify([head, await world.currentTree(), slices, retired, statuses, problems.length]),
  );
}
