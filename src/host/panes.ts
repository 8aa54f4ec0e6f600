import { mkdirSync } from 'node:fs';
import { plainLine } from '../../runners/output/plain-text.ts';
import { type Cast, Recording, readCast } from '../../runners/output/recording.ts';
import { Emulator, type Size } from '../../runners/terminal/emulator.ts';
import type { RunState, Turn } from '../engine/state/state.ts';
import { taskIdIn } from '../engine/state/tasks.ts';
import type { RunRecords } from '../runs/records.ts';

export type { Cast };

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
    const pane = newPane();
    this.#panes.set(role, pane);
    const turn = this.#state.turns.findLast((each) => each.role === role && each.state !== 'running');
    if (turn) replayTurn(pane, castOf(this.#records, turn), turn);
    return pane;
  }

  /** Heads a turn in its pane, and records the pane until the returned function is called. */
  begin(turn: Turn): () => void {
    const pane = this.of(turn.role);
    announceTurn(pane, turn);
    try {
      mkdirSync(this.#records.turn(turn), { recursive: true, mode: 0o700 });
      const title = `${turn.role}, iteration ${turn.iteration}: ${turn.job}`;
      const recording = new Recording(this.#records.recording(turn), pane.size, title);
      const untap = pane.tap(recording);
      return () => {
        untap();
        recording.close();
      };
    } catch {
      // The turn needs the same folder, and reports what is wrong with it.
      return () => {};
    }
  }

  print(role: string, line: string): void {
    this.of(role).write(`${plainLine(line, LONGEST_LINE)}\r\n`);
  }

  /** Frees the pane of a seat that has gone. */
  close(role: string): void {
    this.#panes.delete(role);
  }
}

export function newPane(): Emulator {
  return new Emulator(INITIAL_SIZE, SCROLLBACK_LINES);
}

export function castOf(records: RunRecords, turn: Turn): Cast | null {
  return readCast(records.recording(turn));
}

/** All that a turn printed, as plain text. */
export function turnText(records: RunRecords, turn: Turn): string {
  const cast = castOf(records, turn);
  const pane = new Emulator(cast?.size ?? INITIAL_SIZE, WHOLE_TURN_LINES);
  replayTurn(pane, cast, turn);
  const text = pane.text();
  pane.dispose();
  return text;
}

export function announceTurn(pane: Emulator, { iteration, job, key }: Turn): void {
  // All the tasks of a queue work in the run's one iteration.
  const when = taskIdIn(key) === undefined ? `iteration ${iteration} · ` : '';
  const gap = pane.cursor.y > 0 ? '\r\n' : '';
  pane.write(`${gap}\x1b[2m── ${when}${job} ──\x1b[0m\r\n`);
}

function replayTurn(pane: Emulator, cast: Cast | null, turn: Turn): void {
  announceTurn(pane, turn);
  for (const { text } of cast?.output ?? []) pane.write(text);
  pane.restoreModes();
}
