import { existsSync, readFileSync } from 'node:fs';
import { plainLine } from '../../runners/output/plain-text.ts';
import { Emulator, type Size } from '../../runners/terminal/emulator.ts';
import type { RunState, Turn } from '../engine/state.ts';
import type { RunRecords } from './records.ts';

/** For a pane that no terminal has shown yet. */
const INITIAL_SIZE: Size = { cols: 100, rows: 30 };
const SCROLLBACK_LINES = 2000;
const LONGEST_LINE = 2000;
const WHOLE_TURN_LINES = 200_000;

/** One terminal for each role. They live as long as the host, whether or not anybody is attached. */
export class Panes {
  readonly #records: RunRecords;
  readonly #state: RunState;
  readonly #panes = new Map<string, Emulator>();

  constructor(records: RunRecords, state: RunState) {
    this.#records = records;
    this.#state = state;
  }

  /** A pane starts with what its role last printed under an earlier host. */
  of(role: string): Emulator {
    const existing = this.#panes.get(role);
    if (existing) return existing;
    const pane = new Emulator(INITIAL_SIZE, SCROLLBACK_LINES);
    this.#panes.set(role, pane);
    const turn = this.#state.turns.findLast(
      (each) => each.role === role && existsSync(this.#records.output(each)),
    );
    if (turn) replayTurn(pane, this.#records, turn);
    return pane;
  }

  print(role: string, line: string): void {
    this.of(role).write(`${plainLine(line, LONGEST_LINE)}\r\n`);
  }
}

/** All that a turn printed, as plain text. */
export function turnText(records: RunRecords, turn: Turn): string {
  const pane = new Emulator(INITIAL_SIZE, WHOLE_TURN_LINES);
  replayTurn(pane, records, turn);
  const text = pane.text();
  pane.dispose();
  return text;
}

function replayTurn(pane: Emulator, records: RunRecords, turn: Turn): void {
  announceTurn(pane, turn);
  if (existsSync(records.output(turn))) pane.write(readFileSync(records.output(turn)));
  pane.restoreModes();
}

export function announceTurn(pane: Emulator, { iteration, job }: Turn): void {
  const gap = pane.cursor.y > 0 ? '\r\n' : '';
  pane.write(`${gap}\x1b[2m── iteration ${iteration} · ${job} ──\x1b[0m\r\n`);
}
