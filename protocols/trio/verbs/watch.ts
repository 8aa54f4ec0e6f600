import type { watch } from 'chokidar';
import { defineVerb } from 'enbanc';
import type { Mailbox } from '../mailbox/folder.ts';
import type { Survey } from '../mailbox/survey.ts';
import { chooseMailbox, mailboxFlags, surveyWithCommits } from './locate.ts';
import { describeMailbox } from './status.ts';

/** The mailbox is also polled, since no file changes when a driver dies or a heartbeat grows old. */
const LIVENESS_MS = 2000;
const FEWEST_LOG_LINES = 3;
const PLAIN_SIZE = { cols: 100, logLines: 1 };

export const watchVerb = defineVerb({
  summary: 'watch a mailbox as it changes, even if another tool writes it',
  arguments: '[dir]',
  flags: mailboxFlags.extend({
    json: mailboxFlags.shape.json.describe('print a line of JSON at each change'),
  }),
  async run({ args: [folder], flags, printJson, unstable }) {
    const mailbox = await chooseMailbox(flags.mailbox ?? folder);
    const screen = await unstable.screen();
    const { watch: watchFiles } = await import('chokidar');
    if (flags.json || !screen.isTerminal) {
      const print = (survey: Survey): void =>
        flags.json
          ? printJson({ v: 1, ...survey })
          : console.log(`${describeMailbox(screen, survey, PLAIN_SIZE).join('\n')}\n`);
      return new Promise<number>((finish, fail) => {
        const stop = follow(watchFiles, mailbox, print, fail);
        process.stdout.once('error', () => {
          stop();
          finish(0);
        });
      });
    }

    let survey = await surveyWithCommits(mailbox);
    await screen.showLive({
      lines({ cols, rows }) {
        const spare = rows - describeMailbox(screen, survey, { cols, logLines: 0 }).length - 2;
        return describeMailbox(screen, survey, { cols, logLines: Math.max(spare, FEWEST_LOG_LINES) });
      },
      follow(redraw, fail) {
        const update = (latest: Survey): void => {
          survey = latest;
          redraw();
        };
        return follow(watchFiles, mailbox, update, fail);
      },
    });
    return 0;
  },
});

/** Reports the mailbox now and at each change, one reading at a time. Returns the function that stops watching. */
function follow(
  watchFiles: typeof watch,
  mailbox: Mailbox,
  report: (survey: Survey) => void,
  fail: (error: Error) => void,
): () => void {
  let last = '';
  let isQueued = false;
  let reading = Promise.resolve();
  const read = async (): Promise<void> => {
    isQueued = false;
    const survey = await surveyWithCommits(mailbox);
    const text = JSON.stringify(survey);
    if (text !== last) report(survey);
    last = text;
  };
  const look = (): void => {
    if (!isQueued) reading = reading.then(read).catch(fail);
    isQueued = true;
  };
  // Where the system has no watches left to give, the ticker carries on alone.
  const watcher = watchFiles(mailbox.folder, { depth: 1, ignoreInitial: true })
    .on('all', look)
    .on('error', look);
  const ticker = setInterval(look, LIVENESS_MS);
  look();
  return () => {
    clearInterval(ticker);
    void watcher.close();
  };
}
