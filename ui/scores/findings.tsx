import type { ReactNode } from 'react';
import type { LedgerEntry } from '../../src/engine/findings/hearing.ts';
import { findingsTrend, isOpen, ledger } from '../../src/engine/findings/ledger.ts';
import { proofStanding } from '../../src/engine/gate/evidence-lines.ts';
import type { IterationRecord } from '../../src/engine/state/state.ts';
import type { RecordedFinding } from '../../src/engine/vocabulary.ts';
import { place } from '../../src/reports/facts.ts';
import { oneLine } from '../../src/reports/plain.ts';
import { Line } from '../components/line.tsx';
import { Column } from '../components/room.tsx';
import { Text } from '../components/text.tsx';
import { useRun } from '../state/run.ts';
import { glyph } from '../style/tone.ts';

const TREND_LENGTH = 5;

/** The ledger as it stood in an iteration: all that is open, and what that iteration fixed. */
export function Ledger({ record, most = Infinity }: { record: IterationRecord; most?: number }): ReactNode {
  const run = useRun();
  const isOld = ({ status, last }: LedgerEntry): boolean =>
    (status === 'fixed' || status === 'overruled') &&
    run.iterations.slice(last, record.number - 1).some(({ abandoned }) => !abandoned);
  const entries = ledger(run, record.number).filter((entry) => !isOld(entry));
  if (entries.length === 0) return null;
  const trend = findingsTrend(run).slice(-TREND_LENGTH);
  return (
    <Column>
      <Text>
        <Text bold>FINDINGS</Text> {trend.length > 1 && <Text tone="faint">{trend.join(' → ')}</Text>}
      </Text>
      {entries.slice(0, most).map((entry) => (
        <Entry key={entry.finding.id} {...entry} />
      ))}
    </Column>
  );
}

/** One finding in full, with the id by which it can be waived. */
export function Finding({ finding }: { finding: RecordedFinding }): ReactNode {
  const isWaived = useRun(({ waivers }) => waivers.has(finding.id));
  return (
    <Text lead={<Sign finding={finding} status={isWaived ? 'waived' : 'new'} />}>
      {place(finding) !== '' && (
        <>
          <Citation finding={finding} />{' '}
        </>
      )}
      {oneLine(finding.text, 2000)} <Text tone="faint">{`[${finding.id}]${isWaived ? ' waived' : ''}`}</Text>
    </Text>
  );
}

function Entry({ finding, status, proof }: LedgerEntry): ReactNode {
  const sign = <Sign finding={finding} status={status} />;
  if (!isOpen({ status })) {
    return (
      <Line right={<Text tone="faint">{status}</Text>}>
        {sign}
        <Text tone="faint">{`${place(finding)} ${oneLine(finding.text)}`.trim()}</Text>
      </Line>
    );
  }
  return (
    <>
      <Line right={<Text tone={status === 'repeated' ? 'attention' : 'none'}>{status}</Text>}>
        {sign}
        {place(finding) === '' ? <Text tone="faint">{finding.id}</Text> : <Citation finding={finding} />}
      </Line>
      <Text lead="  " maxRows={2}>
        {oneLine(finding.text)}
      </Text>
      {proof && (
        <Text lead="  " tone="attention">
          proof: {oneLine(proofStanding(proof.latest))}
        </Text>
      )}
    </>
  );
}

function Citation({ finding }: { finding: RecordedFinding }): ReactNode {
  if (!finding.unverified) return <Text tone="accent">{place(finding)}</Text>;
  return (
    <>
      <Text tone="attention">unverified</Text> {place(finding)}
    </>
  );
}

/** With the space after it. */
function Sign({ finding, status }: Pick<LedgerEntry, 'finding' | 'status'>): ReactNode {
  if (status === 'fixed') return <Text tone="good">{glyph.pass} </Text>;
  if (status === 'waived' || status === 'overruled') return <Text tone="faint">- </Text>;
  return finding.blocking ? <Text tone="bad">{glyph.fail} </Text> : <Text tone="faint">{glyph.idle} </Text>;
}
