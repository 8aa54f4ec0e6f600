import { join } from 'node:path';
import { prose, unstable } from 'enbanc';
import { ignoreRuntimeFiles } from './mailbox/create.ts';
import { Mailbox } from './mailbox/folder.ts';
import { HEARTBEAT, SESSION, timestamp } from './mailbox/liveness.ts';
import { takeLock } from './mailbox/lock.ts';
import { parseState } from './mailbox/state.ts';
import { settingsSchema } from './settings.ts';

const BEAT_MS = 5000;
/** Long, since the pid shows a dead host at once, and a machine that slept should not look dead. */
const TTL_SECONDS = 7200;

/** Holds the mailbox's lock while a host works, and keeps the files by which other tools see that it does. */
export async function attend(venue: unstable.ServiceHost): Promise<unstable.Service> {
  const { state } = venue;
  const settings = settingsSchema.parse(state.plan.settings);
  const mailbox = new Mailbox(join(state.plan.repository.root, settings.mailbox));
  const release = takeLock(mailbox);
  ignoreRuntimeFiles(mailbox);
  const { pid } = process;
  const startedAt = timestamp();
  let phase = 'lead';

  const write = (done: boolean): void => {
    const roles = unstable.runningTurns(state).map(({ role }) => role);
    if (roles.length > 0) phase = ['evaluator', 'repair'].find((role) => roles.includes(role)) ?? 'lead';
    const iteration = parseState(mailbox.read('STATE.md')).iteration ?? 0;
    const loops = {
      open_loop: true,
      lead_alive: roles.includes('lead'),
      eval_alive: roles.includes('evaluator'),
    };
    const heartbeat = { schema: 1, writer: 'enbanc', session_id: state.id, pid, phase, iteration };
    const session = { driver: 'enbanc', session: state.id, pid, started_at: startedAt, phase, iteration };
    const files = {
      [HEARTBEAT]: { ...heartbeat, updated_at: timestamp(), ttl_s: TTL_SECONDS, done },
      [SESSION]: {
        ...session,
        ...(settings.mode === 'open-loop' && loops),
        ...(done && { phase: 'done', done }),
      },
    };
    for (const [name, fields] of Object.entries(files)) mailbox.write(name, `${JSON.stringify(fields)}\n`);
  };
  let complaint: string | null = null;
  const beat = (done = false): void => {
    try {
      write(done);
    } catch (error) {
      if (complaint !== null) return;
      complaint = `The heartbeat cannot be written, so other tools may take the loop for dead: ${prose.errorMessage(error)}`;
      // Not from inside the journal's own listeners.
      if (!done) queueMicrotask(() => venue.warn(String(complaint)));
    }
  };

  beat();
  const ticker = setInterval(() => beat(), BEAT_MS);
  const unsubscribe = venue.subscribe((events) => {
    if (events.some(({ type }) => /^turn\.(started|finished|failed)$/.test(type))) beat();
  });
  return {
    close() {
      clearInterval(ticker);
      unsubscribe();
      beat(true);
      release();
    },
  };
}
