import type { Run, World } from 'enbanc';
import type { BoundAnswer, Stop } from '../answers.ts';
import type { Iteration } from '../iteration.ts';
import type { Fault } from '../mailbox/queue.ts';
import { withSectionsOf } from '../mailbox/verdict.ts';

/** What the lead's loop and the evaluator's share. All of it comes from the results of steps, so a replay rebuilds it. */
export interface OpenLoopState {
  /** The iteration of the lead's latest pass. */
  iteration: Iteration;
  /** The entries that have a grade, by `entryKey`. A section in VERDICT.md counts only if it was there when the run began. */
  graded: Set<string>;
  /** Why an entry was not graded, by `entryKey`. */
  refusals: Map<string, string>;
  /** Every fault that was seen, so that one which drops out of the queue can be put back. */
  faults: Fault[];
  /** The slices' sections of VERDICT.md, for the same reason. */
  sections: string;
  answer: BoundAnswer | null;
  /** Set when a slice's grade needs a person, which halts both loops. */
  stop: Stop | null;
  isLeadDone: boolean;
  isEvaluatorDone: boolean;
  /** Emits `change` when one loop has done something that the other may be waiting for. */
  events: EventTarget;
}

class NotYet extends Error {}

/**
 * Polls until `look` finds something. Which loop sees what first is a race, so only the finding is journalled: a step
 * that throws leaves no record. The wait is outside the step, where it does not count as work.
 */
export async function waitFor<Finding>(
  { iteration: { settings }, events }: OpenLoopState,
  scope: Run,
  look: (world: World) => Promise<Finding | null> | Finding | null,
): Promise<Finding> {
  for (;;) {
    const waiting = new AbortController();
    const change = new Promise((resolve) => {
      const timer = setTimeout(resolve, settings.pollSeconds * 1000).unref();
      events.addEventListener('change', resolve, { signal: waiting.signal });
      waiting.signal.addEventListener('abort', () => clearTimeout(timer));
    });
    try {
      return await scope.step('found', async (world) => {
        const finding = await look(world);
        if (finding === null) throw new NotYet();
        return finding;
      });
    } catch (error) {
      if (!(error instanceof NotYet)) throw error;
      await change;
    } finally {
      waiting.abort();
    }
  }
}

/** Has the other loop look again, if it waits. */
export function notify({ events }: OpenLoopState): void {
  events.dispatchEvent(new Event('change'));
}

/** Puts back the sections that a role lost by replacing VERDICT.md instead of adding to it. Call it inside a step. */
export function restoreSections({ iteration: { mailbox }, sections }: OpenLoopState): void {
  mailbox.write('VERDICT.md', withSectionsOf(sections, mailbox.read('VERDICT.md')));
}
