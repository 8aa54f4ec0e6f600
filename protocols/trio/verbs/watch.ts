import { watch as watchFiles } from 'chokidar';
import type { Mailbox } from '../mailbox/folder.ts';
import type { Survey } from '../mailbox/survey.ts';
import { describeMailbox } from './describe.ts';
import { chooseMailbox, type MailboxFlags, surveyWithCommits } from './locate.ts';

/** A driver that dies, or a heartbeat that grows old, changes no file. */
const LIVENESS_MS = 2000;
const FEWEST_LOG_LINES = 3;
const PLAIN_SIZE = { cols: 100, logLines: 1 };

export async function watch(folder: string | undefined, flags: MailboxFlags): Promise<number> {
  const mailbox = await chooseMailbox(folder, flags);
  if (hasTerminal() && !flags.json) return show(mailbox, await surveyWithCommits(mailbox));
  return new Promise((finish, fail) => {
    const print = (survey: Survey): void =>
      console.log(
        flags.json ? jsonLine({ v: 1, ...survey }) : `${describeMailbox(survey, PLAIN_SIZE).join('\n')}\n`,
      );
    follow(mailbox, print, fail);
    process.stdout.once('error', () => finish(0));
  });
}

async function show(mailbox: Mailbox, first: Survey): Promise<number> {
  const { showPage } = await import('../../../ui/screens/page.tsx');
  let survey = first;
  let scrolled = 0;
  let stop = (): void => {};
  const failure = await showPage<Error | null>(({ finish, redraw }) => {
    const update = (latest: Survey): void => {
      survey = latest;
      redraw();
    };
    stop = follow(mailbox, update, finish);
    return {
      lines({ cols, rows }) {
        const spare = rows - describeMailbox(survey, { cols, logLines: 0 }).length - 2;
        const lines = describeMailbox(survey, { cols, logLines: Math.max(spare, FEWEST_LOG_LINES) });
        scrolled = Math.max(0, Math.min(scrolled, lines.length - rows));
        return lines.slice(scrolled);
      },
      hints: [
        { key: '↑↓', label: 'scroll' },
        { key: 'q', label: 'leave' },
      ],
      press({ name }) {
        if (name === 'up' || name === 'down') scrolled += name === 'up' ? -1 : 1;
        if (['q', 'escape', 'ctrl+c'].includes(name)) finish(null);
      },
    };
  }).finally(() => stop());
  if (failure) throw failure;
  return 0;
}

/** Reports the mailbox now and at each change, one reading at a time. Returns what ends it. */
function follow(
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
