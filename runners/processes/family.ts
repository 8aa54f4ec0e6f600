import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ProcessEntry } from './entry.ts';
import { isAlive, type ProcessIdentity } from './identity.ts';
import { type FamilyRecord, removeRecord, writeRecord } from './record.ts';
import { listProcesses, readProcess, withVariable } from './table.ts';

const KILL_AFTER_MS = 10_000;
/** A process of another user, or one stuck in the kernel, outlasts even SIGKILL. */
const GIVE_UP_AFTER_MS = 15_000;
const LONGEST_POLL_MS = 200;
const MOST_FREEZE_SWEEPS = 10;

/**
 * A program and all that descends from it. A process belongs if it carries the family's marker in
 * its environment, is in the program's session, or is the child of one that belongs. So neither
 * `setsid`, nor a double fork, nor an emptied environment is enough to get away.
 */
export class ProcessFamily {
  readonly #folder: string;
  readonly #record: FamilyRecord;
  readonly #known = new Set<string>();
  /** The root's pid, for as long as its session is sure to be ours. An empty session frees its id. */
  #session: number | null = null;
  #sandboxed: ProcessIdentity | undefined;

  /** Recorded before its program starts, so that no crash leaves a process unaccounted for. */
  static create(folder: string): ProcessFamily {
    const record = { marker: `ENBANC_FAMILY_${randomBytes(12).toString('hex').toUpperCase()}`, root: null };
    writeRecord(folder, record);
    return new ProcessFamily(folder, record);
  }

  constructor(folder: string, record: FamilyRecord) {
    this.#folder = folder;
    this.#record = record;
    if (record.root) this.#known.add(keyOf(record.root));
  }

  /** For the program's environment. The name is the random part, so that families can nest. */
  get marker(): Record<string, string> {
    return { [this.#record.marker]: '1' };
  }

  /** Names the program, which must have been started just now, in a session of its own. */
  adopt(pid: number): void {
    this.#session = pid;
    const root = readProcess(pid);
    if (!root) return;
    this.#known.add(keyOf(root));
    this.#record.root = { pid, started: root.started, birthOrder: root.birthOrder };
    try {
      writeRecord(this.#folder, this.#record);
    } catch {
      // The marker is on disk already, and the running program must not be abandoned for this.
    }
  }

  freeze(): void {
    const stopped = new Set<string>();
    // A process may fork between being listed and being stopped.
    for (let sweep = 0; sweep < MOST_FREEZE_SWEEPS; sweep++) {
      const running = takeNew(this.#members(), stopped);
      if (running.length === 0) return;
      signalAll(running, 'SIGSTOP');
    }
  }

  /** Children first: a shell that wakes to find its job stopped would give up on it. */
  thaw(): void {
    signalAll(this.#members().reverse(), 'SIGCONT');
  }

  /** The program itself. Where the root is its sandbox, that is the root's child, once there is one. */
  program(isSandboxed: boolean): ProcessIdentity | null {
    const { root } = this.#record;
    if (!isSandboxed) return root;
    this.#sandboxed ??= this.#members().find(({ parent }) => parent === root?.pid);
    return this.#sandboxed ?? null;
  }

  /** Signals the program alone. */
  signalProgram(signal: NodeJS.Signals, isSandboxed: boolean): void {
    const program = this.program(isSandboxed);
    if (program) signalAll([program], signal);
  }

  /** SIGTERM, then SIGKILL. Resolves when all are gone. */
  async end(): Promise<void> {
    const startedAt = performance.now();
    const asked = new Set<string>();
    for (let members = this.#members(); members.length > 0; members = this.#members()) {
      const waitedMs = performance.now() - startedAt;
      const newcomers = takeNew(members, asked);
      signalAll(newcomers, 'SIGTERM');
      // A stopped process acts on SIGTERM only once it runs again.
      signalAll(newcomers, 'SIGCONT');
      if (waitedMs >= KILL_AFTER_MS) signalAll(members, 'SIGKILL');
      if (waitedMs >= GIVE_UP_AFTER_MS) return;
      await sleep(Math.min(10 + waitedMs / 4, LONGEST_POLL_MS));
    }
    removeRecord(this.#folder);
  }

  /** Oldest first. */
  #members(): ProcessEntry[] {
    const { marker, root } = this.#record;
    const candidates = listProcesses()
      .filter(({ pid, birthOrder }) => pid !== process.pid && birthOrder >= (root?.birthOrder ?? 0))
      .sort((a, b) => a.birthOrder - b.birthOrder || a.pid - b.pid);
    const members = new Set([
      ...candidates.filter((entry) => this.#known.has(keyOf(entry))),
      ...withVariable(marker, candidates),
    ]);
    if (root && [...members].some(({ leader }) => leader === root.pid)) this.#session = root.pid;
    const inSession = candidates.filter(({ leader }) => leader === this.#session);
    for (const entry of inSession) members.add(entry);
    if (inSession.length === 0) this.#session = null;
    // A set's iterator also visits what is added on the way, so this reaches every generation.
    for (const member of members) {
      this.#known.add(keyOf(member));
      for (const child of candidates.filter(({ parent }) => parent === member.pid)) members.add(child);
    }
    return candidates.filter((entry) => members.has(entry));
  }
}

/** Those not yet in `seen`, which then are. */
function takeNew(processes: ProcessIdentity[], seen: Set<string>): ProcessIdentity[] {
  const unseen = processes.filter((identity) => !seen.has(keyOf(identity)));
  for (const identity of unseen) seen.add(keyOf(identity));
  return unseen;
}

function signalAll(processes: ProcessIdentity[], signal: NodeJS.Signals): void {
  for (const identity of processes) {
    try {
      if (isAlive(identity)) process.kill(identity.pid, signal);
    } catch {
      // It has just gone, or now belongs to another user.
    }
  }
}

function keyOf({ pid, started }: ProcessIdentity): string {
  return `${pid}@${started}`;
}
