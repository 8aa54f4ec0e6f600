import type { Event } from '../../engine/journal/events.ts';
import { apply, fold } from '../../engine/state/fold/index.ts';
import { isWorking } from '../../engine/state/queries.ts';

/** A night in which a run only waited is not worth watching. */
const LONGEST_WAIT_MS = 1500;

export interface Moment {
  /** From the start of the replay. */
  ms: number;
  event: Event;
}

/** Places each event in a replay. Work takes as long as it took, and waiting is cut short. */
export function timelineOf(events: Event[]): Moment[] {
  const state = fold(events.slice(0, 1));
  let ms = 0;
  return events.map((event) => {
    const gap = Math.max(0, Date.parse(event.at) - state.updatedAt);
    ms += isWorking(state) && event.type !== 'host.started' ? gap : Math.min(gap, LONGEST_WAIT_MS);
    apply(state, event);
    return { ms, event };
  });
}

/** What a person would look for. */
export function isLandmark({ event: { type } }: Moment): boolean {
  return /^(operator\.|question\.a|turn\.(started|finished|failed)|gate\.decided|task\.(passed|failed)|run\.finished)/.test(
    type,
  );
}

/** The clock's time at a place between two moments. */
export function clockAt(ms: number, before: Moment, after: Moment | undefined): number {
  const start = Date.parse(before.event.at);
  if (!after || after.ms === before.ms) return start;
  return start + ((ms - before.ms) / (after.ms - before.ms)) * (Date.parse(after.event.at) - start);
}
