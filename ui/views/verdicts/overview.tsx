import type { ReactNode } from 'react';
import { proofStanding } from '../../../src/engine/gate/evidence-lines.ts';
import { oneLine, plain } from '../../../src/reports/plain.ts';
import { Column } from '../../components/room.tsx';
import { Text } from '../../components/text.tsx';
import { Check, Checks } from '../../scores/checks.tsx';
import { Ledger } from '../../scores/findings.tsx';
import { GateSentence, gateWords } from '../../scores/gate.tsx';
import { objectorsFirst, Position } from '../../scores/positions.tsx';
import { Rivals } from '../../scores/rivals.tsx';
import { Scores } from '../../scores/scores.tsx';
import { Warnings } from '../../scores/warnings.tsx';
import { isContest } from '../../state/rivals.ts';
import { useRun } from '../../state/run.ts';
import { WIDEST_PROSE } from '../../style/width.ts';

/** Why an iteration's gate decided as it did. */
export function Overview({ iteration }: { iteration: number }): ReactNode {
  const run = useRun();
  const record = run.iterations[iteration - 1];
  if (!record) return <Warnings record={record} />;

  const gate = gateWords(run, record);
  const question = iteration === run.iteration && run.questions.find(({ task }) => run.tasks.has(task ?? ''));
  const noGate = question ? oneLine(question.text, 2000) : 'The gate has not been reached.';
  const isOfRivals =
    !record.candidate &&
    (run.pick ? run.pick.iteration === iteration : iteration === run.iteration && isContest(run));
  const hasSpoken = (role: string): boolean =>
    record.reviews.has(role) || run.turns.some((turn) => turn.role === role && turn.iteration === iteration);
  const seats = objectorsFirst(run, record).filter(({ role }) => hasSpoken(role));
  const proofs = run.proofRuns.filter((proof) => proof.iteration === iteration && proof.offered);
  const redChecks = record.candidate?.checks.filter(({ passed }) => !passed) ?? [];
  return (
    <Column gap={1}>
      <Column width={WIDEST_PROSE} gap={1}>
        <Column>
          {isOfRivals ? <Rivals /> : <Text wrap>{gate ? <GateSentence {...gate} /> : noGate}</Text>}
          <Checks candidate={record.candidate} />
          <Warnings record={record} />
        </Column>
        {!isOfRivals && <Scores record={record} />}
        {seats.map((seat) => (
          <Position key={seat.role} record={record} seat={seat} />
        ))}
        <Ledger record={record} />
      </Column>
      {proofs.map((proof) => (
        <Column key={proof.seq}>
          <Text wrap>
            <Text bold>PROOF</Text> of {oneLine(proof.id)}, by {proof.offered?.role}:{' '}
            {oneLine(proofStanding(proof))}
          </Text>
          <Text wrap>{plain(`$ ${proof.offered?.command}\n${proof.output}`).trimEnd()}</Text>
        </Column>
      ))}
      {redChecks.map((check) => (
        <Column key={check.log}>
          <Check check={check} />
          <Text wrap>{plain(check.output)}</Text>
          <Text wrap tone="faint">
            Whole output: {check.log}
          </Text>
        </Column>
      ))}
    </Column>
  );
}
