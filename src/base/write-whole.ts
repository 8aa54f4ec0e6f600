import { randomBytes } from 'node:crypto';
import { renameSync, type WriteFileOptions, writeFileSync } from 'node:fs';

/** Writes a file under another name first, so that neither a reader nor a kill ever finds half of it. */
export function writeWhole(path: string, content: string, options?: WriteFileOptions): void {
  const draft = `${path}.${randomBytes(4).toString('hex')}.tmp`;
  writeFileSync(draft, content, options);
  renameSync(draft, path);
}
