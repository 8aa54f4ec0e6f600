import { existsSync, readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { UsageError } from 'enbanc';
import { furnish } from '../mailbox/create.ts';
import { DEFAULT_MAILBOX, isFolder, MAILBOX_NAME, Mailbox } from '../mailbox/folder.ts';
import { BLANK_QUEUE } from '../mailbox/queue.ts';
import { DEFAULT_MAX_ITERATIONS } from '../mailbox/state.ts';
import type { MailboxFlags } from './locate.ts';

type InitFlags = MailboxFlags & { taskFile?: string; maxIterations?: number; openLoop?: boolean };

export function init(argument: string | undefined, flags: InitFlags): number {
  // The other verbs take the mailbox in this place, and nobody's goal is "loop-search".
  const namesMailbox = flags.mailbox === undefined && MAILBOX_NAME.test(argument?.replace(/\/$/, '') ?? '');
  const name = flags.mailbox ?? ((namesMailbox && argument) || DEFAULT_MAILBOX);
  const goal = readTask(namesMailbox ? undefined : argument, flags.taskFile).trim();
  const mailbox = new Mailbox(resolve(name));
  if (existsSync(mailbox.folder) && !(isFolder(mailbox.folder) && readdirSync(mailbox.folder).length === 0)) {
    const queue = flags.openLoop ? ' To make that one an open loop, put an empty QUEUE.md in it.' : '';
    throw new UsageError(
      `${mailbox.folder} exists, and is left as it is. Give --mailbox loop-NAME for another.${queue}`,
    );
  }

  furnish(mailbox, goal, flags.maxIterations ?? DEFAULT_MAX_ITERATIONS);
  if (flags.openLoop) mailbox.write('QUEUE.md', BLANK_QUEUE);
  const edit = `${goal === '' ? 'Write the goal' : 'Add a definition of done'} in ${mailbox.pathOf('GOAL.md')}`;
  const start = `enbanc run --protocol trio${name === DEFAULT_MAILBOX ? '' : ` --mailbox ${name}`}`;
  console.log(flags.json ? jsonLine({ v: 1, mailbox: mailbox.folder }) : plain(`${edit}, then: ${start}`));
  return 0;
}
