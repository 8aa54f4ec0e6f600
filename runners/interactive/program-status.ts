import { plainLine } from '../output/plain-text.ts';
import type { Emulator } from '../terminal/emulator.ts';

const STATUS_OSC = 7501;
/** Claude Code reports nothing until its terminal has answered that it wants reports. */
const SUPPORTED = `\x1b]${STATUS_OSC};?\x1b\\`;

/** What a TUI tells its terminal about itself, in sequences such as `ESC ] 7501 ; state=working`. */
export class ProgramStatus {
  /** `idle`, `working`, `blocked`, `done` or `error`. Null until the first report. */
  state: string | null = null;
  /** It has ended a turn, well or not, and has not worked since. An interruption is no such end. */
  isDone = false;
  readonly stop: () => void;
  /** The subject of each open dialog, by the id of its report. The program's own report has no id. */
  readonly #dialogs = new Map<string, string>();

  constructor(pane: Emulator) {
    this.stop = pane.onOsc(STATUS_OSC, (data) => (data === '?' ? pane.type(SUPPORTED) : this.#note(data)));
  }

  /** What an open dialog is about, as far as the program says. Null when there is none. */
  get dialog(): string | null {
    return [...this.#dialogs.values()].at(-1) ?? null;
  }

  #note(report: string): void {
    const field = (name: string): string => report.match(new RegExp(`(?:^|:)${name}=([^:]*)`))?.[1] ?? '';
    const state = field('state');
    const id = field('id');
    if (!id) this.#noteOwnState(state);
    this.#dialogs.delete(id);
    if (state !== 'blocked') return;
    const message = Buffer.from(field('msg'), 'base64').toString();
    this.#dialogs.set(id, plainLine(message || id || field('kind'), 80));
  }

  #noteOwnState(state: string): void {
    this.state = state;
    if (state === 'done' || state === 'error') this.isDone = true;
    if (state === 'working') this.isDone = false;
    if (state === 'clear') this.#dialogs.clear();
  }
}
