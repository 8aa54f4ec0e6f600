import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { lstatSync, mkdirSync } from 'node:fs';
import { createServer, type Server } from 'node:net';
import { join } from 'node:path';
import { failureMessage } from '../base/disk-errors.ts';
import { UsageError } from '../base/errors.ts';
import type { CommandVerdict } from '../engine/command-gate.ts';
import type { LiveRun } from './screen.ts';
import { Channel, type Reply, type Request, requestSchema, type TerminalInfo, WIRE_VERSION } from './wire.ts';

export type ClientChannel = Channel<Request, Reply>;

export interface Served extends Pick<LiveRun, 'command' | 'vitals'> {
  gate: {
    admit(
      request: { command: string[]; cwd: string; session: string | null; role: string | null },
      signal: AbortSignal,
      onAsked: (id: number) => void,
    ): Promise<CommandVerdict>;
    cancel(session: string, id?: number): number[];
  };
  attach(channel: ClientChannel, terminal: TerminalInfo): void;
}

const OTHER_VERSION =
  'The run has a host of another Enbanc version. End that process and run `enbanc resume`.';

/** A new path in a folder that only this user can enter. It is short, since sockets allow about 100 bytes. */
export function newSocketPath(): string {
  const uid = process.getuid?.();
  const folder = `/tmp/enbanc-${uid}`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== uid || (stats.mode & 0o077) !== 0) {
    throw new Error(`${folder} is not a private folder of yours. Remove it, and try again.`);
  }
  return join(folder, `${randomBytes(8).toString('hex')}.sock`);
}

/** Listens for terminals and commands. The returned function stops, once pending replies are sent. */
export async function serve(path: string, host: Served): Promise<() => Promise<void>> {
  const replies = new Set<Promise<void>>();
  const server: Server = createServer((socket) => {
    const channel: ClientChannel = new Channel(socket, requestSchema);
    channel.onUnknown = () => channel.send({ type: 'refused', message: OTHER_VERSION });
    channel.onMessage = (request) => {
      const reply = respond(channel, request, host).finally(() => replies.delete(reply));
      replies.add(reply);
    };
  });
  server.listen(path);
  await once(server, 'listening');
  return async () => {
    server.close();
    await Promise.all(replies);
  };
}

async function respond(channel: ClientChannel, request: Request, host: Served): Promise<void> {
  try {
    if (request.type === 'vitals') channel.send({ type: 'vitals', vitals: host.vitals() });
    if (request.type === 'command') {
      channel.send({ type: 'done', message: await host.command(request.command) });
    }
    if (request.type === 'admit') await admit(channel, request, host);
    if (request.type === 'cancel')
      channel.send({ type: 'cancelled', ids: host.gate.cancel(request.session, request.id) });
    if (request.type !== 'attach') return;
    if (request.version !== WIRE_VERSION) throw new UsageError(OTHER_VERSION);
    host.attach(channel, request.terminal);
  } catch (error) {
    channel.send({
      type: error instanceof UsageError ? 'refused' : 'failed',
      message: failureMessage(error),
    });
  }
}

/** A caller that hangs up takes its question with it. */
async function admit(
  channel: ClientChannel,
  { argv, cwd, session, role }: Extract<Request, { type: 'admit' }>,
  { gate }: Served,
): Promise<void> {
  const caller = new AbortController();
  channel.socket.once('close', () => caller.abort());
  const verdict = await gate.admit({ command: argv, cwd, session, role }, caller.signal, (id) =>
    channel.send({ type: 'asked', id }),
  );
  channel.send({ type: 'verdict', verdict });
}
