import type { Heartbeat, TurnRequest } from '../contract.ts';
import { WorkClock } from './clock.ts';
import { watchFileActivity } from './file-activity.ts';
import { onEveryTick } from './ticker.ts';

export interface WatchdogOptions {
  cwd: string;
  limits: TurnRequest['limits'];
  onStateChange(): void;
  /** Called a few times a second, but not while frozen. */
  onTick(heartbeat: Heartbeat): void;
}

/** Keeps a turn's time, and tells from signs of life whether its agent works, is quiet or has stalled. */
export class Watchdog {
  readonly #options: WatchdogOptions;
  readonly #clock = new WorkClock();
  readonly #stopTicking = onEveryTick(() => this.#tick());
  #lastSignAtMs = 0;
  #isFrozen = false;
  #isStopped = false;
  /** What the agent needs a person for: by its own report, and at the command gate. */
  readonly #needs: Record<'agent' | 'gate', string | null> = { agent: null, gate: null };
  #reportedState: Heartbeat['state'] = 'working';
  #stopWatchingFiles: (() => void) | undefined;

  constructor(options: WatchdogOptions) {
    this.#options = options;
  }

  heartbeat(): Heartbeat {
    const { quietMs, stallMs } = this.#options.limits;
    const elapsedMs = this.#clock.read();
    const silentMs = elapsedMs - this.#lastSignAtMs;
    if (this.#need !== null) return { state: 'needs-you', reason: this.#need, silentMs, elapsedMs };
    if (silentMs >= stallMs) return { state: 'stalled', silentMs, elapsedMs };
    return { state: silentMs >= quietMs ? 'quiet' : 'working', silentMs, elapsedMs };
  }

  noteSignOfLife(): void {
    if (!this.#clock.isRunning) return;
    this.#lastSignAtMs = this.#clock.read();
    this.#report('working');
  }

  /** The clocks stand still until this is called with null. */
  waitForOperator(reason: string | null, source: 'agent' | 'gate' = 'agent'): void {
    if (reason === this.#needs[source] || this.#isStopped) return;
    this.#needs[source] = reason;
    this.#lastSignAtMs = this.#clock.read();
    this.#setClock();
    this.#reportedState = this.heartbeat().state;
    this.#options.onStateChange();
  }

  pause(): void {
    this.#isFrozen = true;
    this.#setClock();
  }

  resume(): void {
    this.#isFrozen = false;
    this.#setClock();
  }

  stop(): void {
    this.#isStopped = true;
    this.#clock.pause();
    this.#stopTicking();
    this.#stopWatchingFiles?.();
  }

  get #need(): string | null {
    return this.#needs.gate ?? this.#needs.agent;
  }

  #setClock(): void {
    if (this.#isFrozen || this.#need !== null) this.#clock.pause();
    else this.#clock.resume();
  }

  #tick(): void {
    if (this.#isFrozen) return;
    const { cwd, limits, onTick } = this.#options;
    const heartbeat = this.heartbeat();
    // Watching a big repository is costly, and pointless while the agent talks.
    if (heartbeat.silentMs >= limits.quietMs / 2) {
      this.#stopWatchingFiles ??= watchFileActivity(cwd, () => this.noteSignOfLife());
    }
    this.#report(heartbeat.state);
    onTick(heartbeat);
  }

  #report(state: Heartbeat['state']): void {
    if (state === this.#reportedState) return;
    this.#reportedState = state;
    this.#options.onStateChange();
  }
}
