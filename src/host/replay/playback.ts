import { UsageError } from '../../base/errors.ts';
import type { Event } from '../../engine/journal/events.ts';
import { readJournal } from '../../engine/journal/file.ts';
import { apply, fold } from '../../engine/state/fold/index.ts';
import { runningTurns } from '../../engine/state/queries.ts';
import type { RunState } from '../../engine/state/state.ts';
import type { Vitals } from '../../engine/state/status.ts';
import type { RunRecords } from '../../runs/records.ts';
import type { Emulator, LiveRun } from '../screen.ts';
import { Reel } from './reel.ts';
import { clockAt, isLandmark, type Moment, timelineOf } from './timeline.ts';

const FRAME_MS = 50;
/** The chrome costs far more to draw than the panes. */
const CHROME_MS = 250;
const SPEEDS = { least: 0.25, most: 256 };
const SHORTEST_SKIP_MS = 1000;
const SKIPS_PER_RUN = 40;

/** A recorded run, for a screen to look at as it would at a live one. */
export class Playback implements LiveRun {
  readonly landmarks: Moment[];
  readonly lengthMs: number;
  state: RunState;
  positionMs = 0;
  speed = 1;
  readonly #records: RunRecords;
  readonly #timeline: Moment[];
  readonly #reels = new Map<string, Reel>();
  readonly #listeners = new Set<(events: Event[]) => void>();
  /** The clock's time at which each turn began, by its number. */
  readonly #turnStarts = new Map<number, number>();
  #timer: NodeJS.Timeout | null = null;
  #toldAt = 0;

  constructor(records: RunRecords) {
    this.#records = records;
    this.#timeline = timelineOf(readJournal(records.journal).events);
    this.landmarks = this.#timeline.filter(isLandmark);
    this.lengthMs = this.#timeline.at(-1)?.ms ?? 0;
    for (const { event } of this.#timeline) {
      if (event.type === 'turn.started') this.#turnStarts.set(event.turn, Date.parse(event.at));
    }
    this.state = this.#rewound();
  }

  get isPlaying(): boolean {
    return this.#timer !== null;
  }

  now(): number {
    const { seq } = this.state;
    return clockAt(this.positionMs, this.#timeline[seq - 1] as Moment, this.#timeline[seq]);
  }

  toggle(): void {
    if (this.isPlaying) this.pause();
    else this.#play();
    this.#tell([]);
  }

  pause(): void {
    if (this.#timer) clearInterval(this.#timer);
    this.#timer = null;
  }

  setSpeed(speed: number): void {
    this.speed = Math.max(SPEEDS.least, Math.min(SPEEDS.most, speed));
    this.#tell([]);
  }

  seek(ms: number): void {
    this.#tell(this.#moveTo(ms));
  }

  skip(direction: 1 | -1): void {
    this.seek(this.positionMs + direction * Math.max(SHORTEST_SKIP_MS, this.lengthMs / SKIPS_PER_RUN));
  }

  /** It pauses there: else going back twice would meet the same landmark again. */
  toLandmark(direction: 1 | -1): void {
    const isBeyond = ({ ms }: Moment): boolean => (ms - this.positionMs) * direction > 0;
    const landmark = direction === 1 ? this.landmarks.find(isBeyond) : this.landmarks.findLast(isBeyond);
    this.pause();
    this.seek(landmark?.ms ?? direction * Infinity);
  }

  vitals(): Vitals {
    const turns = runningTurns(this.state).map(({ role, number }) => {
      const elapsedMs = this.now() - (this.#turnStarts.get(number) ?? 0);
      const silentMs = Math.max(0, elapsedMs - this.#reelOf(role).lastOutputMs);
      return [role, { pid: null, state: 'working', elapsedMs, silentMs }];
    });
    return { pid: process.pid, turns: Object.fromEntries(turns) };
  }

  pane(role: string): Emulator {
    return this.#reelOf(role).pane;
  }

  command(): Promise<string> {
    return Promise.reject(new UsageError('This is a replay: it changes nothing.'));
  }

  subscribe(listener: (events: Event[]) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  #play(): void {
    if (this.positionMs >= this.lengthMs) this.#moveTo(0);
    let lastAt = performance.now();
    this.#timer = setInterval(() => {
      const at = performance.now();
      const events = this.#moveTo(this.positionMs + (at - lastAt) * this.speed);
      lastAt = at;
      if (this.positionMs >= this.lengthMs) this.pause();
      if (events.length > 0 || !this.isPlaying || at - this.#toldAt >= CHROME_MS) this.#tell(events);
    }, FRAME_MS);
  }

  /** Returns the events that it passed. A fold cannot be undone, so going back starts from the beginning. */
  #moveTo(target: number): Event[] {
    const ms = Math.max(0, Math.min(this.lengthMs, target));
    if (ms < this.positionMs) this.state = this.#rewound();
    this.positionMs = ms;
    const passed: Event[] = [];
    for (
      let next = this.#timeline[this.state.seq];
      next && next.ms <= ms;
      next = this.#timeline[this.state.seq]
    ) {
      apply(this.state, next.event);
      passed.push(next.event);
    }
    for (const role of this.#reels.keys()) this.#reelOf(role);
    return passed;
  }

  #rewound(): RunState {
    this.#reels.clear();
    return fold(this.#timeline.slice(0, 1).map(({ event }) => event));
  }

  #reelOf(role: string): Reel {
    const reel = this.#reels.get(role) ?? new Reel(this.#records);
    this.#reels.set(role, reel);
    const turn = this.state.lastTurns.get(role);
    if (turn)
      reel.wind(
        turn,
        turn.state === 'running' ? this.now() - (this.#turnStarts.get(turn.number) ?? 0) : Infinity,
      );
    return reel;
  }

  #tell(events: Event[]): void {
    this.#toldAt = performance.now();
    for (const listener of this.#listeners) listener(events);
  }
}
