import type { Part, Protocol, ProtocolInput, ProtocolSetup } from '../../src/engine/protocol.ts';
import type { Judge } from './jury.ts';
import { play } from './loop.ts';
import { recorder } from './records/recorder.ts';
import { loadSettings } from './settings.ts';

export const tribunal: Protocol = {
  name: 'tribunal',
  configure,
  play,
  recorder,
  demoSettings: { judge_types: ['standard', 'adversarial', 'security'] },
};

function configure(input: ProtocolInput): ProtocolSetup {
  const { settings, jury, warnings } = loadSettings(input);
  return {
    seats: [
      { role: 'actor', kind: 'actor', part: 'author', stage: 'actor', access: 'write' },
      ...jury.map(jurySeat),
      { role: 'meta', kind: 'meta', part: 'adviser', stage: 'meta', access: 'read' },
    ],
    pipeline: ['actor', 'checks', 'jury', 'meta', 'gate'],
    criteria: settings.rubric.criteria.map(({ name, min_pass }) => ({ name, floor: min_pass })),
    maxIterations: settings.rubric.max_iterations,
    settings,
    warnings,
  };
}

function jurySeat({ role, judgeType }: Judge): Part {
  // Only the judge whose job is to break the work needs to run it.
  const access = judgeType === 'adversarial' ? 'probe' : 'read';
  return { role, kind: judgeType, part: 'reviewer', stage: 'jury', access };
}
