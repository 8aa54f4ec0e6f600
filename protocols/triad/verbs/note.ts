import { UsageError } from 'enbanc';
import { lastNote } from '../memos.ts';

export async function note(words: string[], flags: CallerFlags): Promise<number> {
  const records = callersRun(flags) ?? findRun(undefined, process.cwd());
  const { protocol } = readRun(records).plan;
  if (protocol !== 'triad') {
    throw new UsageError(
      `${records.id} follows ${protocol}, which keeps no such notes. See \`enbanc note\`.`,
    );
  }

  const text = words.join(' ').trim();
  const { role, session } = caller(flags);
  if (text !== '' && role !== null) await requireHost(records);
  if (text !== '') await sendCommand(records, { name: 'remark', from: role ?? session ?? 'operator', text });
  const last = lastNote(readRun(records));
  console.log(
    flags.json ? jsonLine({ v: 1, id: records.id, last_message: last }) : plain(last ?? 'No note yet.'),
  );
  return 0;
}

/** From inside a sandbox a live host looks like one that hangs, and a role must not be told to end it. */
async function requireHost(records: RunRecords): Promise<void> {
  const channel = await connectToHost(records);
  if (!channel) {
    throw new UsageError('The host is out of reach, so no note was left. Put it in your result’s `message`.');
  }
  channel.socket.destroy();
}
