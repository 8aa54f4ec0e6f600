import { describeMailbox } from './describe.ts';
import { chooseMailbox, type MailboxFlags, surveyWithCommits } from './locate.ts';

const WIDTH = 100;
const LOG_LINES = 5;

export async function status(folder: string | undefined, flags: MailboxFlags): Promise<number> {
  const survey = await surveyWithCommits(await chooseMailbox(folder, flags));
  const size = { cols: process.stdout.columns || WIDTH, logLines: LOG_LINES };
  console.log(flags.json ? jsonLine({ v: 1, ...survey }) : describeMailbox(survey, size).join('\n'));
  return 0;
}
