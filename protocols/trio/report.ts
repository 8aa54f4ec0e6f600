import { prose } from 'enbanc';
import type { MailboxDrift } from './rules/drift.ts';

export function shipReport(iteration: number, drift: MailboxDrift | null): string {
  const slices = (drift?.slices ?? []).map(({ id, commits, undeclared_touches: undeclared }) => {
    const beyond = undeclared.length > 0 ? `; also touched ${prose.listed(undeclared)}` : '';
    return `- ${id}: ${prose.counted(commits.length, 'commit')}${beyond}`;
  });
  const hazards = (drift?.pairwise_hazards ?? []).map(
    ({ slice_a, slice_b, overlap }) =>
      `- ${slice_a} and ${slice_b} were declared apart, but both touched ${prose.listed(overlap)}`,
  );
  const parts = [
    `# Shipped in iteration ${iteration}`,
    [...slices, ...hazards].join('\n'),
    'The work is committed and ready for your review. Nothing was merged or pushed.',
  ];
  return parts.filter(Boolean).join('\n\n');
}
