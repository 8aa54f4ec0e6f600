import { type Answer, prose, type unstable, type World } from 'enbanc';
import type { Closed } from './closing.ts';
import type { Cycle } from './cycle.ts';

export const NEXT_CYCLE = 'next-cycle';
const KIND = 'human-gate';

export async function askHuman({ run, number }: Cycle, { commits, handover, end }: Closed): Promise<Answer> {
  const answer = await run.ask(`cycle-${number}/${KIND}`, {
    kind: KIND,
    text: `Cycle ${number} is closed and committed. Go on to the next?`,
    detail: [
      ...commits,
      '',
      handover.task
        ? `The next task: ${handover.task}`
        : 'No next task is written down. Give one with `enbanc triad gate MESSAGE`.',
      ...(handover.message ? [`From the reviewer: ${handover.message}`] : []),
    ].join('\n'),
    choices: [
      { id: NEXT_CYCLE, label: 'Begin the next cycle' },
      { id: 'finish', label: 'Finish the run' },
    ],
  });
  // A next cycle would review them.
  if (answer.choice !== NEXT_CYCLE) await run.step('finish', (world) => warnOfChanges(world, end.tree));
  return answer;
}

export function openHumanGate({ questions }: unstable.RunState): unstable.OpenQuestion | undefined {
  return questions.find(({ kind }) => kind === KIND);
}

export function isHumanGateKey(stepKey: string): boolean {
  return stepKey.endsWith(`/${KIND}`);
}

async function warnOfChanges(world: World, closedTree: string): Promise<void> {
  const changes = await world.changes(closedTree, await world.currentTree());
  if (changes.length === 0) return;
  world.warn(
    `Changed since the last close, and not reviewed: ${prose.listed(changes.map(({ path }) => path))}.`,
  );
}
