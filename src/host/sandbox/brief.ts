import type { Sandbox } from '../../../runners/contract.ts';
import { fillTrimmed } from '../../base/template.ts';
import type { Plan } from '../../engine/plan.ts';
import type { TurnJob } from '../../engine/ports.ts';
import paragraph from './sandbox.md';

/** Tells a role what its sandbox forbids, lest it take that for a fault of the work. */
export function sandboxParagraph(plan: Plan, { seat, place }: TurnJob, { elsewhere }: Sandbox): string {
  const isConfined = elsewhere === 'read';
  const isReadOnly = isConfined && seat.access === 'read';
  const isApart = place !== 'checkout' || plan.worktree !== null;
  return fillTrimmed(paragraph, {
    isConfined,
    isReadOnly,
    isCopy: place === 'copy',
    isApart,
    isWorktree: isApart && place !== 'copy',
    more: plan.sandbox?.writable,
    shared: isReadOnly || plan.worktree ? [] : plan.sandbox?.shared,
  });
}
