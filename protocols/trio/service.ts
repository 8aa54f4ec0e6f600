import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { prose, unstable } from 'enbanc';
import { requireVacant } from './mailbox/admission.ts';
import { ignoreRuntimeFiles } from './mailbox/create.ts';
import { Mailbox } from './mailbox/folder.ts';
import { HEARTBEAT, isRunning, LOCK, lockHolder, SESSION, timestamp } from './mailbox/liveness.ts';
import { parseState } from './mailbox/state.ts';
import { settingsSchema } from './settings.ts';

const BEAT_MS = 5000;
/** How long a heartbeat counts. It can be long, since the pid shows a dead host at once, and a machine may sleep. */
const TTL_SECONDS = 7200;
/** A driver makes the lock and then writes its pid, so a lock this young may lack one. */
const TAKING_MS = 1000;

/** Holds the mailbox's lock while a host works, and writes the heartbeat and session files that other tools read. */
export async function startService(host: unstable.ServiceHost): Promise<unstable.Service> {
  const { state } = host;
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
      // This may run in a listener of the journal, which must not write to the journal itself.
      if (!done) queueMicrotask(() => host.warn(String(complaint)));
    }
  };

  beat();
  const ticker = setInterval(() => beat(), BEAT_MS);
  const unsubscribe = host.subscribe((events) => {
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

/**
 * Takes the lock that every Trio driver honours, and returns what releases it. A dead holder's is replaced.
 * Of two drivers that find it free, `mkdir` lets one through.
 */
function takeLock(mailbox: Mailbox): () => void {
  const folder = mailbox.pathOf(LOCK);
  requireVacant(mailbox);
  if (isAbandoned(mailbox)) rmSync(folder, { recursive: true, force: true });
  mkdirSync(mailbox.folder, { recursive: true });
  mkdirSync(folder);
  writeFileSync(join(folder, 'pid'), `${process.pid}\n`);
  return () => {
    if (lockHolder(mailbox) === process.pid) rmSync(folder, { recursive: true, force: true });
  };
}

function isAbandoned(mailbox: Mailbox): boolean {
  const holder = lockHolder(mailbox);
  if (holder !== null) return holder === process.pid || !isRunning(holder);
  const made = statSync(mailbox.pathOf(LOCK), { throwIfNoEntry: false })?.mtimeMs;
  return made !== undefined && Math.abs(Date.now() - made) > TAKING_MS;
}
