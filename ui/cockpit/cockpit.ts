import { errorMessage } from '../../src/base/errors.ts';
import { counted } from '../../src/base/quantities.ts';
import { Queue } from '../../src/base/queue.ts';
import type { Command } from '../../src/engine/controls/command.ts';
import { currentIteration, seatsIn } from '../../src/engine/state/queries.ts';
import type { RunState } from '../../src/engine/state/state.ts';
import type { Vitals } from '../../src/engine/state/status.ts';
import type { Seat } from '../../src/engine/vocabulary.ts';
import type { Archive } from '../../src/host/replay/archive.ts';
import type { Playback } from '../../src/host/replay/playback.ts';
import type { LiveRun, Terminal } from '../../src/host/screen.ts';
import { plain } from '../../src/reports/plain.ts';
import type { Keymap } from '../keymap.ts';
import type { Preferences } from '../preferences.ts';
import type { UiState, UiStore } from '../store.ts';

const TOAST_MS = 5000;

interface Parts {
  run: LiveRun;
  /** Set when the run is a replay. */
  playback: Playback | null;
  archive: Archive;
  terminal: Terminal;
  preferences: Preferences;
  store: UiStore;
  redraw(): void;
  /** Draws the lines with a clock in them again, and nothing else. */
  retouch(): void;
}

/** What keys act on: the run, the terminal, and what that terminal shows. */
export class Cockpit {
  readonly #toggles = new Queue();
  readonly run: LiveRun;
  readonly playback: Playback | null;
  readonly archive: Archive;
  readonly terminal: Terminal;
  readonly preferences: Preferences;
  readonly store: UiStore;
  readonly redraw: () => void;
  readonly retouch: () => void;
  /** As of the last event or tick. They are outside the store, since a tick must not wake React. */
  vitals: Vitals;

  constructor(parts: Parts) {
    this.run = parts.run;
    this.playback = parts.playback;
    this.archive = parts.archive;
    this.terminal = parts.terminal;
    this.preferences = parts.preferences;
    this.store = parts.store;
    this.redraw = parts.redraw;
    this.retouch = parts.retouch;
    this.vitals = parts.run.vitals();
  }

  get keymap(): Keymap {
    return this.preferences.keymap;
  }

  get state(): RunState {
    return this.run.state;
  }

  get ui(): UiState {
    return this.store.getState();
  }

  /** The seats that have a pane now, in the order of the number keys. */
  get seats(): Seat[] {
    return seatsIn(this.state, currentIteration(this.state));
  }

  set(changes: Partial<UiState>): void {
    this.store.setState(changes);
  }

  /** Gives a command and shows what came of it. Resolves to whether it was taken. */
  async send(command: Command): Promise<boolean> {
    try {
      this.say(await this.run.command(command));
      return true;
    } catch (error) {
      this.refuse(errorMessage(error));
      return false;
    }
  }

  /** For a key whose command depends on the run's state: it is chosen once the last such key has taken effect. */
  toggle(choose: () => Command): void {
    this.#toggles.run(() => this.send(choose()));
  }

  /** Without control codes, which a paste would hand to a shell. */
  copy(text: string): void {
    if (text.trim() === '') {
      this.refuse('There is nothing to copy there.');
      return;
    }
    this.terminal.copy(text.split('\t').map(plain).join('\t'));
    this.say(`Copied ${counted(text.trimEnd().split('\n').length, 'line')}.`);
  }

  say(text: string): void {
    this.#toast({ text, isRefusal: false });
  }

  refuse(text: string): void {
    this.#toast({ text, isRefusal: true });
  }

  #toast(toast: UiState['toast']): void {
    this.set({ toast });
    setTimeout(() => this.ui.toast === toast && this.set({ toast: null }), TOAST_MS).unref();
  }
}
