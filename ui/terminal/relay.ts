import { UsageError } from '../../src/base/errors.ts';
import { needsPerson } from '../../src/engine/state/queries.ts';
import { EXIT, exitCodeOf } from '../../src/engine/state/status.ts';
import { connectToHost, type HostChannel } from '../../src/host/client.ts';
import { WIRE_VERSION } from '../../src/host/wire.ts';
import { plain } from '../../src/reports/plain.ts';
import { summary } from '../../src/reports/summary.ts';
import { readRun } from '../../src/runs/catalog.ts';
import type { RunRecords } from '../../src/runs/records.ts';
import { type Tty, withTty } from './tty.ts';

type Parting = { kind: 'left'; why: string | null } | { kind: 'lost' };

/** Connects this terminal to a run's host until one of them leaves. Returns the exit code. */
export async function relay(records: RunRecords): Promise<number> {
  const { id } = records;
  const channel = await connectToHost(records);
  if (!channel) throw new UsageError(`${id} has no host. Start one with \`enbanc resume ${id}\`.`);

  return withTty(async (tty) => {
    const parting = await pipe(tty, channel);
    const state = readRun(records);
    if (parting.kind === 'left' && parting.why) tty.printAfterwards(plain(parting.why));
    if (state.outcome) {
      tty.printAfterwards(summary(state, records, null));
      return exitCodeOf(state);
    }
    const isHalted = needsPerson(state) || state.controls.paused || state.controls.frozen;
    if (parting.kind === 'lost') {
      tty.printAfterwards(
        `The host of ${id} has died (see ${records.hostLog}). \`enbanc resume ${id}\` goes on from its last step.`,
      );
      return EXIT.failure;
    }
    tty.printAfterwards(
      `Detached from ${id}, which ${isHalted ? 'waits for you' : 'goes on without you'}. Come back with \`enbanc attach ${id}\`.`,
    );
    return 0;
  });
}

function pipe(tty: Tty, channel: HostChannel): Promise<Parting> {
  const parted = new Promise<Parting>((resolve, reject) => {
    channel.onBytes = (bytes) => tty.write(bytes);
    channel.onMessage = (reply) => {
      if (reply.type === 'suspend') tty.suspend();
      if (reply.type === 'edit') tty.edit(reply.path, reply.line);
      if (reply.type === 'copy') tty.copy(reply.text);
      if (reply.type === 'leave') resolve({ kind: 'left', why: reply.why });
      if (reply.type === 'refused') reject(new UsageError(reply.message));
      if (reply.type === 'failed') reject(new Error(reply.message));
    };
    channel.socket.once('close', () => resolve({ kind: 'lost' }));
  });
  tty.onInput = (bytes) => channel.sendBytes(bytes);
  tty.onResize = (size) => channel.send({ type: 'resize', size });
  channel.send({ type: 'attach', version: WIRE_VERSION, terminal: tty.info });
  return parted.finally(() => {
    tty.onInput = null;
    channel.socket.destroy();
  });
}
