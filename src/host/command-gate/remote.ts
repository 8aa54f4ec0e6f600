import { UsageError } from '../../base/errors.ts';
import type { CommandVerdict } from '../../engine/command-gate.ts';
import type { RunRecords } from '../../runs/records.ts';
import { askHost, connectToHost, type HostChannel } from '../client.ts';
import type { Reply, Request } from '../wire.ts';

type Admission = Omit<Extract<Request, { type: 'admit' }>, 'type'>;

/** Puts a command to the gate of a run's host, and waits as long as the operator takes. */
export async function askGate(
  records: RunRecords,
  admission: Admission,
  onAsked: (id: number) => void,
): Promise<CommandVerdict> {
  const channel = await connect(records);
  const reply = await new Promise<Reply | null>((resolve) => {
    channel.onMessage = (message) => (message.type === 'asked' ? onAsked(message.id) : resolve(message));
    channel.socket.once('close', () => resolve(null));
    channel.send({ type: 'admit', ...admission });
  });
  channel.socket.destroy();
  if (reply?.type === 'verdict') return reply.verdict;
  throw new Error(`${problemWith(reply, records)} The command was not run.`);
}

/** Returns the ids of the questions that were withdrawn. */
export async function cancelAtGate(records: RunRecords, session: string, id?: number): Promise<number[]> {
  const reply = await askHost(await connect(records), { type: 'cancel', session, id });
  if (reply?.type === 'cancelled') return reply.ids;
  throw new Error(problemWith(reply, records));
}

async function connect(records: RunRecords): Promise<HostChannel> {
  const channel = await connectToHost(records);
  if (channel) return channel;
  throw new UsageError(
    `The host of ${records.id} is gone, or a sandbox keeps it out of reach, so nothing was done. ` +
      `If it is gone, \`enbanc resume ${records.id}\` starts another.`,
  );
}

function problemWith(reply: Reply | null, { id }: RunRecords): string {
  return reply && 'message' in reply ? reply.message : `The host of ${id} left before it replied.`;
}
