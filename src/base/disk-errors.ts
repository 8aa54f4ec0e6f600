import { errorCode, errorMessage } from './errors.ts';

const TROUBLES: Record<string, { cause: string; remedy: string }> = {
  ENOSPC: { cause: 'the disk is full', remedy: 'Free some space' },
  EDQUOT: { cause: 'your disk quota is used up', remedy: 'Free some space' },
  EFBIG: { cause: 'it is as large as a file may be', remedy: 'Raise the limit' },
  EROFS: { cause: 'its disk is read-only', remedy: 'Make it writable' },
  EACCES: { cause: 'permission is denied', remedy: 'Mend its permissions' },
};

/** What to say of an error that ends a command or a run. A disk's trouble gets its cause in words, and what to do. */
export function failureMessage(error: unknown): string {
  const trouble = TROUBLES[errorCode(error) ?? ''];
  if (!trouble) return errorMessage(error);
  const { path = 'A file' } = error as NodeJS.ErrnoException;
  return (
    `${path} cannot be used: ${trouble.cause}. Nothing that was recorded is lost. ` +
    `${trouble.remedy}, then try again; \`enbanc resume\` takes up a run that this has stopped.`
  );
}

/** A write to an open file does not name it in its error. */
export function naming<Result>(path: string, write: () => Result): Result {
  try {
    return write();
  } catch (error) {
    throw Object.assign(error as Error, { path });
  }
}
