import { defineVerb, prose, UsageError, z } from 'enbanc';
import { type CommitGate, commitGate } from '../history/commit-gate.ts';
import { chooseMailbox, mailboxFlags } from './locate.ts';

const EXIT = { passed: 0, missing: 1, unreadable: 2 };

export const checkVerb = defineVerb({
  summary: 'check that each slice has its commit; exit 1 if not, and 2 if the plan cannot be read',
  arguments: '[dir]',
  flags: mailboxFlags.extend({
    slice: z.string().optional().describe('check one slice').meta({ valueName: 'id' }),
  }),
  async run({ args: [folder], flags, print, printJson }) {
    const mailbox = await chooseMailbox(flags.mailbox ?? folder);
    const gate = await commitGate(mailbox, { only: flags.slice });
    const { missing, errors } = gate;
    const passed = missing.length === 0 && errors.length === 0;
    if (flags.json) printJson({ v: 1, mailbox: mailbox.folder, passed, ...gate });
    else if (errors.length === 0) print(describe(gate));
    else throw new UsageError(errors.map((error) => `${mailbox.folder}/${error}`).join('\n'));
    if (errors.length > 0) return EXIT.unreadable;
    return passed ? EXIT.passed : EXIT.missing;
  },
});

function describe({ slices, missing }: CommitGate): string {
  if (missing.length > 0) {
    const rows = missing.map((id) => [`  ${id}`, `needs a commit that starts "slice(${id}): "`]);
    return ['The commit gate fails:', ...prose.columns(rows)].join('\n');
  }
  const count = slices.filter(({ code_changing }) => code_changing).length;
  return `The commit gate passes: ${count === 0 ? 'no slice changes code' : `${prose.counted(count, 'slice')} committed`}.`;
}
