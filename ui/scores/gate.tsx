import type { ReactNode } from 'react';
import { guardAt } from '../../src/engine/gate/guards.ts';
import { decisionOf } from '../../src/engine/state/queries.ts';
import type { IterationRecord, RunState } from '../../src/engine/state/state.ts';
import { gateVerb } from '../../src/reports/facts.ts';
import { oneLine } from '../../src/reports/plain.ts';
import { Text } from '../components/text.tsx';
import type { ToneName } from '../style/tone.ts';

export interface GateWords {
  verb: string;
  why: string;
  tone: ToneName;
}

/** Null until the iteration's gate has been reached. */
export function gateWords(run: RunState, record: IterationRecord): GateWords | null {
  const decision = decisionOf(run, record);
  if (!decision) return null;
  const guard = record.number === run.gate?.iteration ? guardAt(run) : null;
  if (guard) return { verb: 'held for you', why: oneLine(guard.explanation), tone: 'attention' };
  const { passed, override } = record.gate ?? { passed: decision.passed, override: null };
  return {
    verb: record.gate ? gateVerb(record.gate) : `would ${passed ? 'pass' : 'block'}`,
    why: oneLine(override?.reason ?? decision.explanation),
    tone: passed ? 'good' : 'bad',
  };
}

export function GateSentence({ verb, why, tone }: GateWords): ReactNode {
  return (
    <Text>
      <Text bold>GATE</Text> <Text tone={tone}>{`${verb}: ${why}`}</Text>
    </Text>
  );
}
