import type { Turn } from '../../engine/state/state.ts';
import type { RunRecords } from '../../runs/records.ts';
import { announceTurn, type Cast, castOf, newPane } from '../panes.ts';

/** One role's pane in a replay. It only ever runs forward. */
export class Reel {
  readonly pane = newPane();
  readonly #records: RunRecords;
  #turn: number | null = null;
  #output: Cast['output'] = [];
  #shown = 0;

  constructor(records: RunRecords) {
    this.#records = records;
  }

  /** When the pane last changed, from the start of its turn. */
  get lastOutputMs(): number {
    return this.#output[this.#shown - 1]?.ms ?? 0;
  }

  /** Shows a turn as it was this long after its start. */
  wind(turn: Turn, ms: number): void {
    if (turn.number !== this.#turn) {
      this.#playTo(Infinity);
      this.pane.restoreModes();
      announceTurn(this.pane, turn);
      this.#turn = turn.number;
      this.#output = castOf(this.#records, turn)?.output ?? [];
      this.#shown = 0;
    }
    this.#playTo(ms);
  }

  #playTo(ms: number): void {
    for (let next = this.#output[this.#shown]; next && next.ms <= ms; next = this.#output[++this.#shown]) {
      this.pane.write(next.text);
    }
  }
}
