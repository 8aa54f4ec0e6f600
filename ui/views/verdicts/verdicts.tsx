import type { ReactNode } from 'react';
import type { RunState, Turn } from '../../../src/engine/state/state.ts';
import { nameOf, score } from '../../../src/reports/facts.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import { Columns } from '../../components/columns.tsx';
import { Line } from '../../components/line.tsx';
import { Page } from '../../components/page.tsx';
import { Mark } from '../../components/signs.tsx';
import { Tabs } from '../../components/tabs.tsx';
import { Text } from '../../components/text.tsx';
import { ViewFrame } from '../../components/view-frame.tsx';
import { type Entry, turnOf, type VerdictsPlace, verdictsPlace } from '../../places/show-verdicts.ts';
import { turnsIn } from '../../places/turns.ts';
import { useRun } from '../../state/run.ts';
import { setUi } from '../../state/ui.ts';
import { glyph } from '../../style/tone.ts';
import { Overview } from './overview.tsx';
import { Reasoning } from './reasoning.tsx';
import { TurnFile } from './turn-file.tsx';

export const PARTS: VerdictsPlace['part'][] = ['reasoning', 'brief', 'result', 'output'];

export function Verdicts(): ReactNode {
  const run = useRun();
  const place = verdictsPlace.use();
  const turns = turnsIn(run, place.iteration);
  // Null stands for the iteration as a whole.
  const items = [null, ...turns];
  const gate = run.iterations[place.iteration - 1]?.gate;
  const choose = (index: number): void => {
    verdictsPlace.set({ turn: items[index]?.number ?? null, finding: 0 });
    setUi({ scroll: 0 });
  };
  return (
    <ViewFrame details={[detailOf(run, place)]}>
      <Tabs
        items={items}
        chosen={items.findIndex((turn) => (turn?.number ?? null) === place.turn)}
        onChoose={choose}
        label={(turn) => (turn ? <TurnName turn={turn} among={turns} /> : 'overview')}
        note={(turn) => (turn ? <Standing run={run} turn={turn} /> : gate && <Mark passed={gate.passed} />)}
      >
        <Body key={`${place.iteration}/${place.turn}`} place={place} />
      </Tabs>
    </ViewFrame>
  );
}

function Body({ place }: { place: VerdictsPlace }): ReactNode {
  const turn = useRun((run) => turnOf(run, place));
  if (place.beside) {
    return (
      <Page>
        <Columns>
          <Side entry={place} />
          <Side entry={place.beside} />
        </Columns>
      </Page>
    );
  }
  if (!turn) {
    return (
      <Page>
        <Overview iteration={place.iteration} />
      </Page>
    );
  }
  return (
    <>
      <Line separator=" " right={<Text tone="faint">{`${turn.role}, turn ${turn.number}`}</Text>}>
        {PARTS.map((part) =>
          part === place.part ? (
            <Text key={part} bold>{`[${part}]`}</Text>
          ) : (
            <Text key={part} tone="faint">{` ${part} `}</Text>
          ),
        )}
      </Line>
      <Line />
      {place.part === 'reasoning' ? (
        <Page>
          <Reasoning
            turn={turn}
            chosen={place.finding}
            onChoose={(finding) => verdictsPlace.set({ finding })}
          />
        </Page>
      ) : (
        <TurnFile turn={turn} part={place.part} />
      )}
    </>
  );
}

/** One half of a comparison. */
function Side({ entry }: { entry: Entry }): ReactNode {
  const run = useRun();
  const turn = turnOf(run, entry);
  const record = run.iterations[entry.iteration - 1];
  return (
    <>
      <Text tone="accent">{record && oneLine(nameOf(record))}</Text>
      {turn ? <Reasoning turn={turn} /> : <Overview iteration={entry.iteration} />}
    </>
  );
}

/** A role with several jobs in the iteration has each named. */
function TurnName({ turn: { role, job }, among }: { turn: Turn; among: Turn[] }): ReactNode {
  const hasOtherJob = among.some((other) => other.role === role && other.job !== job);
  return (
    <>
      {role}
      {hasOtherJob && <Text tone="faint"> {job}</Text>}
    </>
  );
}

function Standing({ run, turn }: { run: RunState; turn: Turn }): ReactNode {
  const { review, state, key, iteration } = turn;
  if (state === 'running') return <Text tone="accent">{glyph.working}</Text>;
  if (state === 'failed') return <Text tone="attention">{glyph.warning} no result</Text>;
  const isSetAside =
    run.steps.get(key)?.turn?.number !== turn.number && !run.iterations[iteration - 1]?.abandoned;
  if (isSetAside) return <Text tone="faint">set aside</Text>;
  if (!review?.vote) return null;
  return (
    <>
      {review.score !== null && `${score(review.score)} `}
      <Mark passed={review.vote === 'pass'} />
    </>
  );
}

function detailOf({ iterations }: RunState, { iteration, beside }: VerdictsPlace): string | undefined {
  const record = iterations[iteration - 1];
  if (!record) return undefined;
  const label = record.label ? `, ${oneLine(record.label.name)}` : '';
  const other = beside && beside.iteration !== iteration ? ` beside iteration ${beside.iteration}` : '';
  return `iteration ${iteration}${label}${record.abandoned ? ' (abandoned)' : ''}${other}`;
}
