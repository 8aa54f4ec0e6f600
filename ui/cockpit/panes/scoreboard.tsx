import { Box, type DOMElement } from 'ink';
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { judgedIterations, liveIterations } from '../../../src/engine/state/queries.ts';
import type { IterationRecord } from '../../../src/engine/state/state.ts';
import { nameOf, score } from '../../../src/reports/facts.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import { taskStanding } from '../../../src/reports/tasks.ts';
import { Column, useRoom } from '../../components/room.tsx';
import { Mark, useKeyLabel } from '../../components/signs.tsx';
import { Text } from '../../components/text.tsx';
import { rectOf } from '../../paint/placement.ts';
import { shownIteration } from '../../places/turns.ts';
import { Checks } from '../../scores/checks.tsx';
import { Ledger } from '../../scores/findings.tsx';
import { gateWords } from '../../scores/gate.tsx';
import { RivalName, Rivals } from '../../scores/rivals.tsx';
import { Scores } from '../../scores/scores.tsx';
import { Warnings } from '../../scores/warnings.tsx';
import { isContest, rivalsOf } from '../../state/rivals.ts';
import { getWholeRun, useRun } from '../../state/run.ts';
import { useUi } from '../../state/ui.ts';

const HISTORY_LENGTH = 5;

export function Scoreboard(): ReactNode {
  const run = useRun();
  const { rows } = useRoom();
  const verdictsKey = useKeyLabel('verdicts');
  const content = useRef<DOMElement>(null);
  const [isCut, setIsCut] = useState(false);
  useLayoutEffect(() => {
    const room = rectOf(content.current?.parentNode ?? null).rows + Number(isCut);
    setIsCut(rectOf(content.current).rows > room);
  });

  const record = shownIteration(run);
  const earlier = record && record.number !== run.iteration ? oneLine(nameOf(record)) : null;
  // A table of scores says once for all where it is from. A protocol's own board is of the present.
  const hasOwnBoard = run.plan.board === 'own';
  return (
    <>
      {earlier && !hasOwnBoard && !run.plan.tasks && <Text tone="faint">from {earlier}</Text>}
      <Box flexGrow={1}>
        <Box ref={content} position="absolute" flexDirection="column" width="100%" rowGap={1}>
          <OpenTask />
          {isContest(run) ? (
            <Rivals />
          ) : (
            <>
              <Picked />
              <Scores record={record} />
            </>
          )}
          <Documents />
          {record && <Gate record={record} when={hasOwnBoard || run.plan.tasks ? earlier : null} />}
          <Checks candidate={record?.candidate} />
          <Warnings record={record} />
          {record && <Ledger record={record} most={rows} />}
          {run.plan.board !== 'judges' && <SplitVotes />}
          <History />
        </Box>
      </Box>
      {isCut && <Text tone="faint">… {verdictsKey} shows all</Text>}
    </>
  );
}

function OpenTask(): ReactNode {
  const id = useUi(({ task }) => task?.id);
  const task = useRun(({ tasks }) => tasks.get(id ?? ''));
  if (!task) return null;
  const setback = task.merges.findLast((merge) => merge.setback)?.setback;
  return (
    <Column>
      <Text wrap maxRows={3}>
        <Text bold>{oneLine(task.id)}</Text> {oneLine(task.text)}
      </Text>
      <Text wrap maxRows={4} tone="faint">
        {taskStanding(getWholeRun(), task)}
      </Text>
      {setback && (
        <Text wrap maxRows={3} tone={task.ended ? 'faint' : 'attention'}>
          It came back from a merge: {oneLine(setback)}
        </Text>
      )}
    </Column>
  );
}

function Picked(): ReactNode {
  const run = useRun();
  const key = useKeyLabel('candidates');
  const rival = run.pick && rivalsOf(run).find(({ work }) => work?.key === run.pick?.chosen);
  if (!rival) return null;
  return (
    <Column>
      <Text>
        <Text bold>CANDIDATES</Text> <Text tone="accent">{key}</Text>{' '}
        <Text tone="faint">compares all {run.pick?.among.length}</Text>
      </Text>
      <Text>
        <RivalName run={run} rival={rival} />
      </Text>
    </Column>
  );
}

function Documents(): ReactNode {
  const titles = useRun(({ documents }) => [...documents.keys()].map((title) => oneLine(title)).join(', '));
  const key = useKeyLabel('reports');
  if (titles === '') return null;
  return (
    <Text wrap>
      <Text tone="accent">{key}</Text> shows {titles}
    </Text>
  );
}

/** In a narrow column each clause gets a line, so that no comparison is torn apart. */
function Gate({ record, when }: { record: IterationRecord; when: string | null }): ReactNode {
  const gate = useRun((run) => gateWords(run, record));
  if (!gate) return null;
  return (
    <Column>
      <Text>
        <Text bold>GATE</Text> <Text tone={gate.tone}>{gate.verb}</Text>
        {when && <Text tone="faint"> in {when}</Text>}
      </Text>
      <Text wrap tone={gate.tone}>
        {gate.why.replaceAll('; ', '\n')}
      </Text>
    </Column>
  );
}

/** Where the table has no dissent figure, each iteration in which the reviewers voted against each other. */
function SplitVotes(): ReactNode {
  const splits = useRun(liveIterations).flatMap(({ number, label, reviews }) => {
    const voters = (vote: string): string =>
      [...reviews].flatMap(([role, review]) => (review?.vote === vote ? role : [])).join(', ');
    const [pass, fail] = [voters('pass'), voters('fail')];
    return pass && fail ? { number, name: label?.short ?? number, text: `${fail} against ${pass}` } : [];
  });
  if (splits.length === 0) return null;
  return (
    <Column>
      <Text bold>DISSENT</Text>
      {splits.slice(-HISTORY_LENGTH).map(({ number, name, text }) => (
        <Text key={number} lead={`${name} `}>
          {text}
        </Text>
      ))}
    </Column>
  );
}

function History(): ReactNode {
  const judged = useRun(judgedIterations);
  if (judged.length === 0) return null;
  return (
    <Column>
      <Text bold>ITERATIONS</Text>
      {judged.slice(-HISTORY_LENGTH).map(({ number, label, gate: { passed, decision, override } }) => (
        <Text key={number}>
          {label?.short ?? number} <Mark passed={passed} />{' '}
          {decision.score !== null && `${score(decision.score)} `}
          <Text tone="faint">{override ? 'by override' : oneLine(decision.explanation)}</Text>
        </Text>
      ))}
    </Column>
  );
}
