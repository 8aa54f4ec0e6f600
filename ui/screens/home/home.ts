import type { ListedRun } from '../../../src/host/inspect-run.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import { keyLabel } from '../../keymap.ts';
import type { Hint } from '../../style/hints.ts';
import { tone } from '../../style/tone.ts';
import { wrap } from '../../style/width.ts';
import { showPage } from '../page.tsx';
import { pointer, type ReadableRun, runLines } from './run-lines.ts';

export type HomeChoice = { kind: 'demo' | 'new' } | { kind: 'attach' | 'resume' | 'replay'; id: string };

export interface HomeOptions {
  /** The runs as they are now. The list is the same object while nothing has changed. */
  look(): Promise<ListedRun[]>;
  /** Why no run can start in this folder. */
  obstacle: string | undefined;
  /** What the last choice came to, if it failed. */
  problem: string | null;
}

const INTRO = 'One agent does the work, others judge it, and you watch each in its own pane.';
const REFRESH_MS = 1000;
const ROWS_PER_RUN = 3;

/** Null when the user leaves. */
export async function chooseAtHome({ look, obstacle, problem }: HomeOptions): Promise<HomeChoice | null> {
  let runs = await look();
  // By id, so that a run which starts elsewhere does not slip under the pointer.
  let chosen = runs[0]?.records.id ?? 'demo';
  const stops = (): string[] => ['new', 'demo', ...runs.map(({ records }) => records.id)];
  const chosenRun = (): ListedRun | undefined => runs.find(({ records }) => records.id === chosen);

  return showPage<HomeChoice | null>(({ finish, redraw }) => {
    const timer = setInterval(async () => {
      const now = await look().catch(() => runs);
      if (now === runs) return;
      runs = now;
      redraw();
    }, REFRESH_MS);
    const choose = (stop: string): void => {
      const run = runs.find(({ records }) => records.id === stop);
      if (stop === 'demo' || (stop === 'new' && obstacle === undefined)) finish({ kind: stop });
      else if (run && !('damage' in run)) finish({ kind: openingOf(run), id: stop });
    };
    return {
      lines({ cols, rows }) {
        const starter = (stop: string, key: string, label: string): string =>
          `${pointer(stop === chosen)} ${tone.accent(key)}  ${stop === chosen ? tone.strong(label) : label}`;
        const heading = [
          tone.strong('enbanc'),
          ...wrap(INTRO, cols).map(tone.faint),
          '',
          starter('new', 'n', obstacle ? tone.faint(`Start a new run: ${obstacle}`) : 'Start a new run here'),
          starter('demo', 'd', 'Watch a demo: under a minute, no account needed'),
          '',
          ...(problem ? [...wrap(tone.attention(oneLine(problem)), cols), ''] : []),
        ];
        if (runs.length === 0) return [...heading, tone.faint('This project has no run yet.')];
        const fitting = Math.max(1, Math.floor((rows - heading.length) / ROWS_PER_RUN));
        const first = Math.max(0, runs.findIndex(({ records }) => records.id === chosen) - fitting + 1);
        return [
          ...heading,
          ...runs.slice(first, first + fitting).flatMap((run) => runLines(run, run === chosenRun(), cols)),
        ];
      },
      get hints() {
        return hintsFor(chosenRun());
      },
      press({ name }) {
        const step = { up: -1, k: -1, down: 1, j: 1 }[name];
        if (step) chosen = stops().at((stops().indexOf(chosen) + step) % stops().length) ?? chosen;
        else if (name === 'enter') choose(chosen);
        else if (name === 'n' || name === 'd') choose(name === 'n' ? 'new' : 'demo');
        else if (name === 'c' && isStopped(chosenRun())) finish({ kind: 'resume', id: chosen });
        else if (name === 'r' && chosenRun()) finish({ kind: 'replay', id: chosen });
        else if (name === 'q' || name === 'escape' || name === 'ctrl+c') finish(null);
      },
      close: () => clearInterval(timer),
    };
  });
}

/** Looking at a finished run costs nothing. One that was cut off goes on. */
function openingOf({ state, vitals }: ReadableRun): 'attach' | 'resume' {
  return vitals || state.outcome ? 'attach' : 'resume';
}

function isStopped(run: ListedRun | undefined): boolean {
  return run !== undefined && 'state' in run && run.state.outcome === 'stopped';
}

function hintsFor(run: ListedRun | undefined): Hint[] {
  const opening = run && !('damage' in run) ? openingOf(run) : 'choose';
  return [
    { key: `${keyLabel('up')}${keyLabel('down')}`, label: 'move' },
    { key: keyLabel('enter'), label: opening, rank: 1 },
    ...(isStopped(run) ? [{ key: 'c', label: 'resume', rank: 1 }] : []),
    ...(run ? [{ key: 'r', label: 'replay', rank: 1 }] : []),
    { key: 'n', label: 'new run' },
    { key: 'q', label: 'leave', rank: 1 },
  ];
}
