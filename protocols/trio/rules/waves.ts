import type { Slice } from '../mailbox/plan.ts';
import { meet } from './paths.ts';

/**
 * Groups slices into waves of at most `width`, which run one after another. A slice never runs before or
 * beside an earlier one that it depends on. What is `frozen` has landed, so reading it is no dependency.
 */
export function wavesOf(slices: Slice[], width: number, frozen: string[] = []): Slice[][] {
  const waves: Slice[][] = [];
  for (const slice of slices) {
    const after = waves.findLastIndex((wave) => wave.some((other) => !areIndependent(slice, other, frozen)));
    const roomy = waves.find((wave, index) => index > after && wave.length < width);
    if (roomy) roomy.push(slice);
    else waves.push([slice]);
  }
  return waves;
}

function areIndependent(a: Slice, b: Slice, frozen: string[]): boolean {
  const needs = ({ reads }: Slice): string[] => reads.filter((entry) => !frozen.includes(entry));
  // A slice that declares nothing could touch anything, and a worktree holds only the mailbox's own repository.
  const mayShare = (slice: Slice): boolean =>
    slice.status === 'planned' && !slice.gate && slice.writes.length > 0 && isAtHome(slice);
  return (
    mayShare(a) &&
    mayShare(b) &&
    a.iteration === b.iteration &&
    !meet(a.writes, [...b.writes, ...needs(b)]) &&
    !meet(b.writes, needs(a))
  );
}

export function isAtHome({ repo }: Pick<Slice, 'repo'>): boolean {
  return /^(\.\/?|home)$/i.test(repo);
}
