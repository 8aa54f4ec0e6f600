import { setTimeout as sleep } from 'node:timers/promises';
import { UsageError } from '../base/errors.ts';
import type { Command } from '../engine/controls/command.ts';
import { holderOf, tryLock } from '../runs/lock.ts';
import type { RunRecords } from '../runs/records.ts';
import { askHost, connectToHost } from './client.ts';

const RETRY_MS = 50;
const PATIENCE_MS = 30_000;

export interface Receipt {
  message: string;
  /** False when the command was only recorded, for the next `resume`. */
  hasHost: boolean;
}

/** Gives a command to the run's host, or records it when there is none. Returns once the journal has it. */
export async function sendCommand(records: RunRecords, command: Command): Promise<Receipt> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(RETRY_MS)) {
    const channel = await connectToHost(records);
    if (channel) {
      const reply = await askHost(channel, { type: 'command', command });
      if (reply?.type === 'done') return { message: reply.message, hasHost: true };
      if (reply?.type === 'refused') throw new UsageError(reply.message);
      if (reply?.type === 'failed') throw new Error(reply.message);
      throw new Error(
        `The host of ${records.id} left before it replied. See \`enbanc logs\` for whether the command was recorded.`,
      );
    }
    const lock = tryLock(records.lock, { run: records.id, socket: null });
    if (!lock) continue;
    try {
      const { recordWithoutHost } = await import('./without-host.ts');
      return { message: await recordWithoutHost(records, command), hasHost: false };
    } finally {
      lock.release();
    }
  }
  const pid = holderOf(records.lock)?.pid;
  throw new Error(`Process ${pid} holds ${records.id} and does not answer. End it, then try again.`);
}
