/** A problem with the repository or its files. The message says what, where, and what to do next. */
export class WorkspaceError extends Error {
  override name = 'WorkspaceError';
}

/** Whether a system error has one of the codes, such as `ENOENT`. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException | null)?.code ?? '');
}

export function missingFolder(folder: string): WorkspaceError {
  return new WorkspaceError(`The folder ${folder} does not exist. Check the path, or put the folder back.`);
}
