import type { Answer, OpenQuestion } from '../../engine/questions.ts';
import type { RunState } from '../../engine/state.ts';
import type { Closed } from './commits.ts';
import type { Cycle } from './cycle.ts';

export const NEXT_CYCLE = 'next-cycle';
const KIND = 'human-gate';

export function askHuman({ run, number }: Cycle, { commits, report }: Closed): Promise<Answer> {
  return run.ask(`cycle-${number}/${KIND}`, {
    kind: KIND,
    text: `Cycle ${number} is closed and committed. Go on to the next?`,
    detail: [
      ...commits,
      '',
      report.artifact ? `The next task: ${report.artifact}` : 'The reviewer named no next task.',
      ...(report.message ? [`From the reviewer: ${report.message}`] : []),
    ].join('\n'),
    choices: [
      { id: NEXT_CYCLE, label: 'Begin the next cycle' },
      { id: 'finish', label: 'Finish the run' },
    ],
  });
}

export function openHumanGate({ questions }: RunState): OpenQuestion | undefined {
  return questions.find(({ kind }) => kind === KIND);
}

export function isHumanGateKey(stepKey: string): boolean {
  return stepKey.endsWith(`/${KIND}`);
}
