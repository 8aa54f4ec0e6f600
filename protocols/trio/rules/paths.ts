import { posix } from 'node:path';
import { MAILBOX_NAME } from '../mailbox/folder.ts';
import type { Slice } from '../mailbox/plan.ts';

export function isInterface(entry: string): boolean {
  return /^api:/i.test(entry);
}

function normalPath(entry: string): string {
  return (
    entry
      .trim()
      .replace(/^(\.\/)+/, '')
      .replace(/\/+$/, '') || '.'
  );
}

/** A declared path covers itself and all below it. An interface covers no file. */
export function covers(declared: string, file: string): boolean {
  const path = normalPath(declared);
  return !isInterface(declared) && (path === '.' || `${normalPath(file)}/`.startsWith(`${path}/`));
}

/** Roles in a subfolder write paths from there as often as from the root, so both are read. */
export function declares(entries: string[], file: string, mailbox: string): boolean {
  const project = posix.dirname(mailbox);
  return entries.some(
    (entry) => covers(entry, file) || (!isInterface(entry) && covers(posix.join(project, entry), file)),
  );
}

/** Whether two lists of declarations share an interface or a file. */
export function meet(some: string[], others: string[]): boolean {
  return some.some((a) =>
    others.some((b) => (isInterface(a) || isInterface(b) ? a === b : covers(a, b) || covers(b, a))),
  );
}

/** `mailbox` is the loop's own, from the root. `loop-utils.js` is a product file, and `loop-utils/` a mailbox. */
function isInMailbox(entry: string, mailbox: string): boolean {
  const [top = '', ...below] = entry
    .trim()
    .replace(/^(\.\/)+/, '')
    .split('/');
  return (mailbox !== '' && covers(mailbox, entry)) || (MAILBOX_NAME.test(top) && below.length > 0);
}

export function isCodeChanging({ writes }: Slice, mailbox: string): boolean {
  return writes.some((entry) => !isInterface(entry) && !isInMailbox(entry, mailbox));
}
