import type { Command } from '../../src/engine/controls/command.ts';
import { currentIteration, seatsIn } from '../../src/engine/queries.ts';
import type { RunState } from '../../src/engine/state.ts';
import { errorMessage } from '../../src/engine/usage-error.ts';
import type { Seat } from '../../src/engine/vocabulary.ts';
import type { LiveRun, Terminal } from '../../src/host/screen.ts';
import type { UiState, UiStore } from '../store.ts';

const TOAST_MS = 5000;

/** What keys act on: the run, the terminal, and what that terminal shows. */
export class Cockpit {
  readonly run: LiveRun;
  readonly terminal: Terminal;
  readonly store: UiStore;

  constructor(run: LiveRun, terminal: Terminal, store: UiStore) {
    this.run = run;
    this.terminal = terminal;
    this.store = store;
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
