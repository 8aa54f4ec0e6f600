import { prose } from 'enbanc';
import { type CommitGate, commitGate } from '../history/commit-gate.ts';
import { chooseMailbox, type MailboxFlags } from './locate.ts';

const EXIT = { passed: 0, missing: 1, unreadable: 2 };

export async function check(
  folder: string | undefined,
  flags: MailboxFlags & { slice?: string },
): Promise<number> {
  const mailbox = await chooseMailbox(folder, flags);
  const gate = await commitGate(mailbox, { only: flags.slice });
  const { missing, errors } = gate;
  const passed = missing.length === 0 && errors.length === 0;
  if (flags.json) console.log(jsonLine({ v: 1, mailbox: mailbox.folder, passed, ...gate }));
  else if (errors.length > 0)
    console.error(plain(errors.map((error) => `enbanc: ${mailbox.folder}/${error}`).join('\n')));
  else console.log(describe(gate));
  if (errors.length > 0) return EXIT.unreadable;
  return passed ? EXIT.passed : EXIT.missing;
}

function describe({ slices, missing }: CommitGate): string {
  if (missing.length > 0) {
    const rows = missing.map((id) => [`  ${id}`, `needs a commit that starts "slice(${id}): "`]);
    return ['The commit gate fails:', ...prose.columns(rows)].join('\n');
  }
  const count = slices.filter(({ code_changing }) => code_changing).length;
  return `The commit gate passes: ${count === 0 ? 'no slice changes code' : `${prose.counted(count, 'slice')} committed`}.`;
}
