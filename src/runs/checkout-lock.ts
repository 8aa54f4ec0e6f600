import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { UsageError } from '../base/errors.ts';
import { holderOf, type Lock, tryLock } from './lock.ts';
import type { RunRecords } from './records.ts';

/** Two runs that write to one checkout would each be judged on the other's work. */
export function claimCheckout({ home, id }: RunRecords, root: string): Lock {
  const lock = tryLock(lockFolder(home, root), { run: id, socket: null });
  if (lock) return lock;
  throw checkoutTaken(root, holderOf(lockFolder(home, root))?.run ?? 'another run');
}

/** The same refusal ahead of time, with nothing written. */
export function requireFreeCheckout(home: string, root: string): void {
  const holder = holderOf(lockFolder(home, root));
  if (holder) throw checkoutTaken(root, holder.run);
}

function checkoutTaken(root: string, run: string): UsageError {
  return new UsageError(
    `${run} is at work in ${root}. Watch it with \`enbanc attach ${run}\`, end it with \`enbanc stop ${run}\`, or start yours with --worktree.`,
  );
}

function lockFolder(home: string, root: string): string {
  return join(home, 'checkouts', createHash('sha256').update(root).digest('hex').slice(0, 16));
}
