import type { ReactNode } from 'react';
import { counted } from '../../../src/base/quantities.ts';
import { decisionOf, redChecks } from '../../../src/engine/state/queries.ts';
import type { IterationRecord } from '../../../src/engine/state/state.ts';
import { nameOf, score } from '../../../src/reports/facts.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import { Line } from '../../components/line.tsx';
import { useRoom } from '../../components/room.tsx';
import { Mark } from '../../components/signs.tsx';
import { Text } from '../../components/text.tsx';
import { shownIteration } from '../../places/turns.ts';
import { countText } from '../../scores/board.ts';
import { CheckSummary } from '../../scores/checks.tsx';
import { GateSentence, gateWords } from '../../scores/gate.tsx';
import { RivalName, RivalStanding } from '../../scores/rivals.tsx';
import { Comparison } from '../../scores/scores.tsx';
import { allWarnings } from '../../scores/warnings.tsx';
import { isContest, rivalsOf } from '../../state/rivals.ts';
import { useRun } from '../../state/run.ts';
import { glyph } from '../../style/tone.ts';

/** The scoreboard on one line. */
export function ScoreStrip(): ReactNode {
  const run = useRun();
  const { cols } = useRoom();
  if (isContest(run)) {
    return rivalsOf(run).map((rival) => (
      <Line key={rival.label}>
        <Text tone="faint">candidate</Text> <RivalName run={run} rival={rival} />
        {'  '}
        <RivalStanding rival={rival} />
      </Line>
    ));
  }
  const record = shownIteration(run);
  const decision = record && decisionOf(run, record);
  const gate = record && gateWords(run, record);
  const counts = (run.board?.counts ?? decision?.counts ?? []).map(countText);
  const warnings = allWarnings(run, record).length;
  const right = warnings > 0 && (
    <Text tone="attention">{`${glyph.warning} ${counted(warnings, 'warning')}`}</Text>
  );

  if (!decision || !gate || (run.board && record.number !== run.iteration)) {
    return (
      <Line separator="  " right={right}>
        {run.board ? <Counts texts={counts} /> : <VotesSoFar record={record} width={cols} />}
      </Line>
    );
  }
  const isNew = (text: string): boolean => !decision.explanation.includes(text);
  return (
    <Line separator="  " right={right}>
      {record.number !== run.iteration && (
        <Text tone="faint" rank={1}>
          {oneLine(nameOf(record))}:
        </Text>
      )}
      <GateSentence {...gate} />
      <Counts texts={counts.filter(isNew)} />
      {decision.measures
        .filter(({ value }) => isNew(score(value)))
        .map((measure) => (
          <Text key={measure.name} rank={0}>
            {oneLine(measure.name)} <Comparison {...measure} />
          </Text>
        ))}
    </Line>
  );
}

function Counts({ texts }: { texts: string[] }): ReactNode {
  return texts.map((text) => (
    <Text key={text} rank={1}>
      {text}
    </Text>
  ));
}

function VotesSoFar({ record, width }: { record: IterationRecord | undefined; width: number }): ReactNode {
  const red = record?.candidate ? redChecks(record.candidate) : [];
  const votes = [...(record?.reviews ?? [])].flatMap(([role, review]) =>
    review?.vote ? { role, ...review } : [],
  );
  if (red.length + votes.length === 0) return <Text tone="faint">No scores yet.</Text>;
  return (
    <>
      {red.map((check) => (
        <CheckSummary key={check.log} check={check} width={width / 2} />
      ))}
      {votes.map(({ role, vote, score: value }) => (
        <Text key={role}>
          {role} <Mark passed={vote === 'pass'} />
          {value !== null && ` ${score(value)}`}
        </Text>
      ))}
    </>
  );
}
