import { randomUUID } from 'node:crypto';
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { errorCode, UsageError } from '../../base/errors.ts';

/**
 * Replaces a file in one step, or not at all. A link stays a link, and the mode stays too.
 * `approve` gets the path of the new contents first, and throws to leave all as it was.
 */
export function replaceFile(path: string, contents: Buffer | string, approve: (draft: string) => void): void {
  const exists = existsSync(path);
  const target = exists ? realpathSync(path) : path;
  const draft = `${target}.${randomUUID()}.tmp`;
  try {
    // Renaming would get around a file that its owner made read-only.
    if (exists) accessSync(target, constants.W_OK);
    writeFileSync(draft, contents, { flag: 'wx', flush: true });
    if (exists) chmodSync(draft, statSync(target).mode);
    approve(draft);
    renameSync(draft, target);
  } catch (error) {
    if (!errorCode(error)) throw error;
    throw new UsageError(
      `${path} cannot be written (${errorCode(error)}), and is as it was. Check its permissions and the free space.`,
    );
  } finally {
    rmSync(draft, { force: true });
  }
}
