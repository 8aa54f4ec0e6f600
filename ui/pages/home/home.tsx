import { type ReactNode, useEffect, useState } from 'react';
import type { ListedRun } from '../../../src/host/inspect-run.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import { keyLabel } from '../../keymap.ts';
import type { Hint } from '../../style/hints.ts';
import { wrap } from '../../style/width.ts';
import { withProgress } from '../../terminal/progress.ts';
import { Body, Hints, Page } from '../components/page.tsx';
import { Line, Paragraph, Pointer, Toned } from '../components/text.tsx';
import { useKeys } from '../components/use-keys.ts';
import { showPage } from '../show-page.tsx';
import { useSize } from '../terminal/context.ts';
import { type ReadableRun, ROWS_PER_RUN, RunEntry } from './run-entry.tsx';

/** A way to start something new. */
export interface Starter {
  key: string;
  label: string;
  /** Why it cannot start in this folder. */
  obstacle?: string;
  /** Returns when the user has left what it started, or backed out. */
  start(): Promise<unknown>;
}

export type HomeChoice =
  { kind: 'start'; starter: Starter } | { kind: 'attach' | 'resume' | 'replay'; id: string };

export interface HomeOptions {
  /** The runs as they are now. The list is the same object while nothing has changed. */
  look(): Promise<ListedRun[]>;
  /** With no run yet, the pointer starts at the last. */
  starters: Starter[];
  /** What the last choice came to, if it failed. */
  problem: string | null;
}

const INTRO = 'One agent does the work, others judge it, and you watch each in its own pane.';
const REFRESH_MS = 1000;
/** The title, two gaps and the hints. The last run needs no gap of its own. */
const OTHER_ROWS = 3;

/** Null when the user leaves. */
export async function chooseAtHome(options: HomeOptions): Promise<HomeChoice | null> {
  const first = await withProgress('Reading the runs of this project', options.look, { onInterrupt: null });
  return showPage<HomeChoice | null>((finish) => <Home {...options} first={first} onChoose={finish} />);
}

interface HomeProps extends HomeOptions {
  first: ListedRun[];
  onChoose(choice: HomeChoice | null): void;
}

function Home({ look, starters, problem, first, onChoose }: HomeProps): ReactNode {
  const [runs, setRuns] = useState(first);
  useEffect(() => {
    // After a failure the list stays as it is until the next look.
    const timer = setInterval(() => look().then(setRuns, () => {}), REFRESH_MS);
    return () => clearInterval(timer);
  }, [look]);

  // By key or id, so that a run which starts elsewhere does not slip under the pointer.
  const [chosen, setChosen] = useState(first[0]?.records.id ?? starters.at(-1)?.key ?? '');
  const stops = [...starters.map(({ key }) => key), ...runs.map(({ records }) => records.id)];
  const run = runs.find(({ records }) => records.id === chosen);
  const move = (step: number) => () =>
    setChosen(stops.at((stops.indexOf(chosen) + step) % stops.length) ?? chosen);
  const starts = Object.fromEntries(
    starters.map((starter) => [
      starter.key,
      starter.obstacle ? undefined : () => onChoose({ kind: 'start', starter }),
    ]),
  );
  useKeys({
    ...starts,
    up: move(-1),
    k: move(-1),
    down: move(1),
    j: move(1),
    enter: run && 'state' in run ? () => onChoose({ kind: openingOf(run), id: chosen }) : starts[chosen],
    c: isStopped(run) ? () => onChoose({ kind: 'resume', id: chosen }) : undefined,
    r: run && (() => onChoose({ kind: 'replay', id: chosen })),
    q: () => onChoose(null),
    escape: () => onChoose(null),
  });

  const { cols, rows } = useSize();
  const complaint = problem ? `${oneLine(problem)}\n` : null;
  const textRows = wrap([INTRO, complaint ?? []].flat().join('\n'), cols - 2).length;
  const fitting = Math.max(1, Math.floor((rows - OTHER_ROWS - textRows - starters.length) / ROWS_PER_RUN));
  const top = Math.max(0, (run ? runs.indexOf(run) : 0) - fitting + 1);
  return (
    <Page>
      <Body>
        <Line>
          <Toned as="strong">enbanc</Toned>
          {runs.length > fitting && (
            <Toned as="faint">{` · runs ${top + 1} to ${top + fitting} of ${runs.length}`}</Toned>
          )}
        </Line>
        <Paragraph text={INTRO} as="faint" />
        <Line />
        {starters.map(({ key, label, obstacle }) => (
          <Line key={key}>
            <Pointer isHere={key === chosen} />
            <Toned as="accent">{key}</Toned>
            {'  '}
            <Toned as={obstacle ? 'faint' : key === chosen ? 'strong' : 'none'}>
              {obstacle ? `${label}: ${obstacle}` : label}
            </Toned>
          </Line>
        ))}
        <Line />
        {complaint && <Paragraph text={complaint} as="attention" />}
        {runs.length === 0 && <Paragraph text="This project has no run yet." as="faint" />}
        {runs.slice(top, top + fitting).map((each) => (
          <RunEntry key={each.records.id} run={each} isChosen={each === run} />
        ))}
      </Body>
      <Hints hints={hintsFor(run)} />
    </Page>
  );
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
