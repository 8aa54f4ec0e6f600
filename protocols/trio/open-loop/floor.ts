import { setImmediate as nextTick } from 'node:timers/promises';
import type { World } from 'enbanc';
import type { BoundAnswer, Stop } from '../answers.ts';
import type { Fault } from '../mailbox/queue.ts';
import { withSectionsOf } from '../mailbox/verdict.ts';
import type { Sitting } from '../sitting.ts';

/** What the lead's loop and the evaluator's know of each other. All of it comes from the results of steps. */
export interface Floor {
  /** That of the latest lead pass. */
  sitting: Sitting;
  /** By `entryKey`. A section in VERDICT.md counts only if it was there when the run began. */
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
  /** Emits `change` when one loop has done something that the other may be waiting for. */
  bell: EventTarget;
}

class NotYet extends Error {}

/**
 * A step that waits until `look` finds something. Which loop sees what first is a race, so only the finding is
 * journalled. The wait is outside the step, where it does not count as work.
 */
export async function waitFor<Finding>(
  { sitting: { run, settings }, bell }: Floor,
  key: string,
  look: (world: World) => Promise<Finding | null> | Finding | null,
): Promise<Finding> {
  for (;;) {
    const waiting = new AbortController();
    const change = new Promise((resolve) => {
      const timer = setTimeout(resolve, settings.pollSeconds * 1000).unref();
      bell.addEventListener('change', resolve, { signal: waiting.signal });
      waiting.signal.addEventListener('abort', () => clearTimeout(timer));
    });
    try {
      return await run.step(key, async (world) => {
        // On resume, this lets the other loop replay all of its steps first.
        await nextTick();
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

/** Either role may replace VERDICT.md where it should have added to it. Only for a step. */
export function restoreSections({ sitting: { mailbox }, sections }: Floor): void {
  mailbox.write('VERDICT.md', withSectionsOf(sections, mailbox.read('VERDICT.md')));
}

export function ring({ bell }: Floor): void {
  bell.dispatchEvent(new Event('change'));
}
