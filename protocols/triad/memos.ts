import type { Snapshot, unstable } from 'enbanc';
import type { Role } from './standing.ts';

/** What Triad keeps outside its steps, in the journal. Null is unset. */
export interface Memos {
  /** The clients' ids. */
  'triad/sessions': Partial<Record<Role, string>>;
  /** The commit of the latest review snapshot. */
  'triad/snapshot': string;
  'triad/rollback': Rollback;
  /** The latest note, as the engine's command of this name keeps it. */
  remark: { from: string; text: string };
}

export interface Rollback {
  sha: string;
  /** The same files as Enbanc's own snapshot, which has their exact bytes. Null before any request. */
  files: Snapshot | null;
  /** The files as they are have been saved, and a client may now be told to reset them. */
  isSaved: boolean;
}

export function recall<Name extends keyof Memos>(
  { memos }: unstable.RunState,
  name: Name,
): Memos[Name] | null {
  return (memos.get(name) as Memos[Name] | undefined) ?? null;
}

export function lastNote(state: unstable.RunState): string | null {
  const note = recall(state, 'remark');
  return note && `${note.from}: ${note.text}`;
}
