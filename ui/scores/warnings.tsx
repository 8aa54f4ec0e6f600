import type { ReactNode } from 'react';
import { warningsOf } from '../../src/engine/state/queries.ts';
import type { IterationRecord, RunState } from '../../src/engine/state/state.ts';
import { oneLine } from '../../src/reports/plain.ts';
import { Column } from '../components/room.tsx';
import { Text } from '../components/text.tsx';
import { useRun } from '../state/run.ts';
import { glyph } from '../style/tone.ts';

export function Warnings({ record }: { record: IterationRecord | undefined }): ReactNode {
  const warnings = useRun((run) => allWarnings(run, record));
  if (warnings.length === 0) return null;
  return (
    <Column>
      {warnings.map((warning, index) => (
        <Text key={index} lead={<Text tone="attention">{glyph.warning} </Text>}>
          {oneLine(warning)}
        </Text>
      ))}
    </Column>
  );
}

/** The signs of tampering in a candidate, and then the run's own warnings. */
export function allWarnings(run: RunState, record: IterationRecord | undefined): string[] {
  const tampering = (record?.candidate?.tampering ?? []).map(
    ({ id, path, summary }) => `${path}: ${summary}${run.allowed.has(id) ? ' (allowed)' : ''}`,
  );
  return [...tampering, ...warningsOf(run, record)];
}
