import type { Emulator, Size } from '../../runners/terminal/emulator.ts';
import type { Command } from '../engine/controls/command.ts';
import type { Event } from '../engine/journal/events.ts';
import type { RunState } from '../engine/state/state.ts';
import type { Vitals } from '../engine/state/status.ts';
import type { RunRecords } from '../runs/records.ts';
import type { TerminalInfo } from './wire.ts';

// What a screen needs of the terminal emulator. `ui` reaches `runners` only through the host.
export * from '../../runners/terminal/cells.ts';
export { Emulator, type Size } from '../../runners/terminal/emulator.ts';

/** A run as a screen sees it. */
export interface LiveRun {
  readonly state: RunState;
  vitals(): Vitals;
  /** The clock's time, where it is not the present. */
  now?(): number;
  pane(role: string): Emulator;
  /** Resolves to a sentence for the operator once the journal has the command, or rejects with the reason. */
  command(command: Command): Promise<string>;
  /** Called with new events, and with none when a heartbeat changes. */
  subscribe(listener: (events: Event[]) => void): () => void;
}

/** A real terminal, at the end of a socket or in this process. */
export interface Terminal extends TerminalInfo {
  write(output: string): void;
  /** Output has piled up unread. A screen skips frames until `onDrain`. */
  isBackedUp(): boolean;
  onDrain(listener: () => void): void;
  suspend(): void;
  /** Gives the terminal to the user's editor for a while. */
  edit(path: string, line: number | null): void;
  copy(text: string): void;
  /** Gives the terminal back to its shell. `why` is printed there. */
  leave(why: string | null): void;
}

export interface Screen {
  input(bytes: Buffer): void;
  /** Also draws everything again. */
  resize(size: Size): void;
  close(): void;
}

export type OpenScreen = (terminal: Terminal, run: LiveRun, records: RunRecords) => Screen;
