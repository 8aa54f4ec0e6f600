import { readProcess } from './table.ts';

/** A pid is used again after its process has gone. A pid with a start time is not. */
export interface ProcessIdentity {
  pid: number;
  /** Opaque: only compare it. */
  started: string;
}

/** Null when there is no such process, or only its zombie. */
export function identify(pid: number): ProcessIdentity | null {
  const entry = Number.isInteger(pid) && pid > 0 ? readProcess(pid) : null;
  return entry && { pid, started: entry.started };
}

export function isAlive({ pid, started }: ProcessIdentity): boolean {
  return identify(pid)?.started === started;
}
