import { lstatSync, readFileSync } from 'node:fs';
import { userInput, z } from 'enbanc';
import type { Mailbox } from './folder.ts';

export const HEARTBEAT = '.heartbeat.json';
export const SESSION = '.session.json';
export const LOCK = '.lock';

const MOST_BYTES = 64 * 1024;
const TTL_SECONDS = { usual: 900, least: 60, most: 14_400 };
const CLOCK_SKEW_SECONDS = 120;

const maybe = <Schema extends z.ZodType>(schema: Schema) => schema.nullable().catch(null);
const sidecarSchema = z.object({
  schema: maybe(z.number()),
  pid: maybe(z.int().positive()),
  phase: maybe(z.string()),
  updated_at: maybe(z.string()),
  ttl_s: maybe(z.number()),
  done: z.boolean().catch(false),
});
export type Sidecar = z.output<typeof sidecarSchema>;

export type Pulse =
  'fresh' | 'symlink' | 'schema' | 'done' | 'no-timestamp' | 'future' | 'stale' | 'pid-dead';

export interface Liveness {
  state: 'running' | 'orphaned' | 'idle';
  /** Why the heartbeat is or is not live. Null when there is none. */
  heartbeat: Pulse | null;
  phase: string | null;
  pid: number | null;
}

/** Whether a driver, be it Enbanc or another tool, is at work in the mailbox. */
export function livenessOf(mailbox: Mailbox, now = Date.now()): Liveness {
  const beat = readSidecar(mailbox.pathOf(HEARTBEAT));
  const session = readSidecar(mailbox.pathOf(SESSION));
  const heartbeat = beat && (beat === 'symlink' ? beat : pulseOf(beat, now));
  if (beat && beat !== 'symlink' && heartbeat === 'fresh') {
    return { state: 'running', heartbeat, phase: beat.phase, pid: beat.pid };
  }
  const open = session && session !== 'symlink' && !session.done && session.phase !== 'done' ? session : null;
  const pid = [lockHolder(mailbox), open?.pid].find((known) => known && isRunning(known));
  if (pid) return { state: 'running', heartbeat, phase: open?.phase ?? null, pid };
  const isOrphaned = Boolean(open?.pid) || heartbeat === 'pid-dead';
  return { state: isOrphaned ? 'orphaned' : 'idle', heartbeat, phase: null, pid: null };
}

export function pulseOf({ schema, done, updated_at, ttl_s, pid }: Sidecar, now: number): Pulse {
  const age = (now - Date.parse(updated_at ?? '')) / 1000;
  const ttl = Math.min(Math.max(ttl_s ?? TTL_SECONDS.usual, TTL_SECONDS.least), TTL_SECONDS.most);
  if (schema !== 1) return 'schema';
  if (done) return 'done';
  if (Number.isNaN(age)) return 'no-timestamp';
  if (age < -CLOCK_SKEW_SECONDS) return 'future';
  if (age > ttl) return 'stale';
  return pid !== null && !isRunning(pid) ? 'pid-dead' : 'fresh';
}

/** The pid in the lock, whether or not that process still runs. */
export function lockHolder(mailbox: Mailbox): number | null {
  const text = readSmall(mailbox.pathOf(`${LOCK}/pid`))?.trim() ?? '';
  return /^[1-9]\d{0,8}$/.test(text) ? Number(text) : null;
}

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return userInput.errorCode(error) === 'EPERM';
  }
  return !isZombie(pid);
}

/** A killed process still takes signals until its parent has waited for it. */
function isZombie(pid: number): boolean {
  return /\) Z [^)]*$/.test(readSmall(`/proc/${pid}/stat`) ?? '');
}

function readSidecar(path: string): Sidecar | 'symlink' | null {
  try {
    if (lstatSync(path).isSymbolicLink()) return 'symlink';
    return sidecarSchema.parse(JSON.parse(readSmall(path)?.trim() ?? ''));
  } catch {
    return null;
  }
}

function readSmall(path: string): string | null {
  try {
    const stats = lstatSync(path);
    return stats.isFile() && stats.size <= MOST_BYTES ? readFileSync(path, 'utf8') : null;
  } catch {
    return null;
  }
}

/** Now, to the second, as mailbox files write it. */
export function timestamp(): string {
  return new Date().toISOString().replace(/\.\d+Z$/, 'Z');
}
