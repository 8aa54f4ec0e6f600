import type { ReactNode } from 'react';
import { formatDuration } from '../../src/base/quantities.ts';
import { evidenceLines } from '../../src/engine/gate/evidence-lines.ts';
import type { Candidate } from '../../src/engine/vocabulary.ts';
import { oneLine } from '../../src/reports/plain.ts';
import { Column, useRoom } from '../components/room.tsx';
import { Mark } from '../components/signs.tsx';
import { Text } from '../components/text.tsx';
import { clip } from '../style/width.ts';

type CheckResult = Candidate['checks'][number];

/** A candidate's checks, and under them what the runs of its tests showed. */
export function Checks({ candidate }: { candidate: Candidate | null | undefined }): ReactNode {
  const evidence = candidate ? evidenceLines(candidate) : [];
  if (!candidate || candidate.checks.length + evidence.length === 0) return null;
  return (
    <Column>
      {candidate.checks.map((check) => (
        <Check key={check.log} check={check} />
      ))}
      {evidence.length > 0 && (
        <Text lead="  " tone="faint">
          {evidence.join('\n')}
        </Text>
      )}
    </Column>
  );
}

export function Check({ check }: { check: CheckResult }): ReactNode {
  const { cols } = useRoom();
  return (
    <Text>
      <CheckSummary check={check} width={cols} />
    </Text>
  );
}

/** The command is cut before its result is. */
export function CheckSummary({ check, width }: { check: CheckResult; width: number }): ReactNode {
  const { command, passed, ending, durationMs, advisory } = check;
  const facts = [passed ? formatDuration(durationMs) : ending, ...(advisory ? ['advisory'] : [])].join(', ');
  return (
    <Text>
      <Mark passed={passed} /> {clip(oneLine(command), width - facts.length - 3)}{' '}
      <Text tone="faint">{facts}</Text>
    </Text>
  );
}
