import { defineVerb, UsageError, type Verb } from 'enbanc';
import { chooseSlug } from '../task/choose.ts';

/** `new` or `auto`, which both start from a request. */
export function designVerb(verb: 'new' | 'auto', summary: string): Verb {
  return defineVerb({
    summary,
    arguments: '[request]',
    readsTask: 'request',
    startsRun: true,
    async run(cli) {
      const given = cli.readTask(cli.args[0]);
      const request = given || (cli.isWatched ? await cli.askLine('What should be designed?') : '');
      if (request !== '') return cli.startRun(request, { verb });
      throw new UsageError(
        `The request is empty. Say what to do, as in: enbanc trident ${verb} "add retries"`,
      );
    },
  });
}

export const applyVerb = defineVerb({
  summary: 'implement a design that is ready',
  arguments: '[slug]',
  startsRun: true,
  async run(cli) {
    const slug = cli.args[0] ?? (cli.isWatched ? await chooseSlug(cli, 'apply') : undefined);
    // The request is in the task's files.
    return cli.startRun('', { verb: 'apply', ...(slug === undefined ? {} : { slug }) });
  },
});
