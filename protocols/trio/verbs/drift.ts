import { basename } from 'node:path';
import { defineVerb, prose, UsageError, z } from 'enbanc';
import { driftOf, driftTotals, type MailboxDrift } from '../history/drift.ts';
import { findMailboxes, mailboxFlags } from './locate.ts';

export const driftVerb = defineVerb({
  summary: 'compare the files that each slice changed with those that it declared',
  arguments: '[dir]',
  flags: mailboxFlags.extend({
    root: z.string().optional().describe('look for mailboxes in this folder').meta({ valueName: 'dir' }),
  }),
  async run({ args: [folder], flags, print, printJson }) {
    const mailboxes: MailboxDrift[] = [];
    const skipped: string[] = [];
    for (const mailbox of await findMailboxes(flags.mailbox ?? flags.root ?? folder)) {
      const report = await driftOf(mailbox).catch((error) => {
        if (error instanceof UsageError) return null;
        throw error;
      });
      if (report) mailboxes.push(report);
      else skipped.push(mailbox.folder);
    }
    const totals = driftTotals(mailboxes);
    const lines = [
      ...mailboxes.flatMap(describe),
      ...skipped.map((path) => `${basename(path)}: skipped, since it has no slices block that can be read`),
      `${prose.counted(totals.total_slices, 'slice')}: ${totals.slices_with_commits} with commits, ` +
        `${totals.slices_with_undeclared_touches} with undeclared files, ${prose.counted(totals.pairwise_hazards_total, 'hazard')}`,
    ];
    if (flags.json) printJson({ v: 1, ...totals, mailboxes, skipped });
    else print(lines.join('\n'));
    return 0;
  },
});

function describe({ mailbox, slices, pairwise_hazards: hazards }: MailboxDrift): string[] {
  const list = (title: string, paths: string[]): string[] =>
    paths.length > 0 ? [`    ${title}: ${paths.join(', ')}`] : [];
  return [
    basename(mailbox),
    ...slices.flatMap((slice) => [
      `  ${slice.id}: ${prose.counted(slice.commits.length, 'commit')}`,
      ...list('touched, but not declared', slice.undeclared_touches),
      ...list('declared, but not touched', slice.declared_untouched),
    ]),
    ...hazards.map(
      ({ iteration, slice_a, slice_b, overlap }) =>
        `  hazard in iteration ${iteration}: ${slice_a} and ${slice_b} both touched ${overlap.join(', ')}`,
    ),
  ];
}
