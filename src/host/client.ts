import { once } from 'node:events';
import { createConnection } from 'node:net';
import type { Vitals } from '../engine/state/status.ts';
import { holderOf } from '../runs/lock.ts';
import type { RunRecords } from '../runs/records.ts';
import { Channel, type Reply, type Request, replySchema } from './wire.ts';

export type HostChannel = Channel<Reply, Request>;

const VITALS_TIMEOUT_MS = 2000;

/** The pid of the run's host, while it has one. */
export function hostPid(records: RunRecords): number | null {
  const holder = holderOf(records.lock);
  return holder?.socket ? holder.pid : null;
}

/** Null when the run has no host, or its host is just starting or leaving. */
export async function connectToHost(records: RunRecords): Promise<HostChannel | null> {
  const path = holderOf(records.lock)?.socket;
  if (!path) return null;
  const socket = createConnection(path);
  try {
    await once(socket, 'connect');
    return new Channel(socket, replySchema);
  } catch {
    return null;
  }
}

/** Sends one request. Null when the host left, or took too long, without replying. */
export async function askHost(channel: HostChannel, request: Request, timeoutMs = 0): Promise<Reply | null> {
  const reply = await new Promise<Reply | null>((resolve) => {
    channel.onMessage = resolve;
    channel.socket.once('close', () => resolve(null));
    channel.socket.setTimeout(timeoutMs, () => resolve(null));
    channel.send(request);
  });
  channel.socket.destroy();
  return reply;
}

/** Null when the run has no host. One that is too busy to reply is still alive. */
export async function fetchVitals(records: RunRecords): Promise<Vitals | null> {
  const channel = await connectToHost(records);
  const reply = channel && (await askHost(channel, { type: 'vitals' }, VITALS_TIMEOUT_MS));
  if (reply?.type === 'vitals') return reply.vitals;
  const pid = hostPid(records);
  return pid === null ? null : { pid, turns: {} };
}
