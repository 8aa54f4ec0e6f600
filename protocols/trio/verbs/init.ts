import { existsSync, readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { defineVerb, UsageError, z } from 'enbanc';
import { createMissingFiles } from '../mailbox/create.ts';
import { DEFAULT_MAILBOX, isFolder, MAILBOX_NAME, Mailbox } from '../mailbox/folder.ts';
import { BLANK_QUEUE } from '../mailbox/queue.ts';
import { DEFAULT_MAX_ITERATIONS } from '../mailbox/state.ts';
import { mailboxFlags } from './locate.ts';

export const initVerb = defineVerb({
  summary: 'create a mailbox, the folder of a loop’s files, and start nothing',
  arguments: '[goal]',
  readsTask: 'goal',
  flags: mailboxFlags.extend({
    maxIterations: z
      .int()
      .min(1)
      .default(DEFAULT_MAX_ITERATIONS)
      .describe('allow at most this many iterations'),
    openLoop: z.boolean().optional().describe('add QUEUE.md, so that lead and evaluator work at once'),
  }),
  run({ args: [argument], flags, readTask, print, printJson }) {
    // The other verbs take the mailbox in this place, and nobody's goal is "loop-search".
    const namesMailbox = flags.mailbox === undefined && MAILBOX_NAME.test(argument?.replace(/\/$/, '') ?? '');
    const name = flags.mailbox ?? ((namesMailbox && argument) || DEFAULT_MAILBOX);
    const goal = readTask(namesMailbox ? undefined : argument);
    const mailbox = new Mailbox(resolve(name));
    if (
      existsSync(mailbox.folder) &&
      !(isFolder(mailbox.folder) && readdirSync(mailbox.folder).length === 0)
    ) {
      const queue = flags.openLoop ? ' To make that one an open loop, put an empty QUEUE.md in it.' : '';
      throw new UsageError(
        `${mailbox.folder} exists, and is left as it is. Give --mailbox loop-NAME for another.${queue}`,
      );
    }

    createMissingFiles(mailbox, goal, flags.maxIterations);
    if (flags.openLoop) mailbox.write('QUEUE.md', BLANK_QUEUE);
    const edit = `${goal === '' ? 'Write the goal' : 'Add a definition of done'} in ${mailbox.pathOf('GOAL.md')}`;
    const start = `enbanc run --protocol trio${name === DEFAULT_MAILBOX ? '' : ` --mailbox ${name}`}`;
    if (flags.json) printJson({ v: 1, mailbox: mailbox.folder });
    else print(`${edit}, then: ${start}`);
    return 0;
  },
});
