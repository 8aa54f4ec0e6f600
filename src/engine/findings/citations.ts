import { isAbsolute, posix } from 'node:path';
import { counted } from '../../base/quantities.ts';
import type { WorkspacePort } from '../ports.ts';
import type { Candidate, Citation, Finding } from '../vocabulary.ts';

/** Where the reviewer stood, which is what its paths are relative to. */
export interface Standpoint {
  cwd: string;
  subfolder: string;
}

export type CheckedFinding = Finding & { unverified: string | null };

/** Checks that a finding's place exists in the candidate, and writes its path from the repository's root. */
export async function verifyCitation<Cited extends Citation>(
  finding: Cited,
  candidate: Candidate,
  standpoint: Standpoint,
  workspace: Pick<WorkspacePort, 'lineCount'>,
): Promise<Cited & { unverified: string | null }> {
  if (!finding.file?.trim()) return { ...finding, file: undefined, line: undefined, unverified: null };
  const [, written = '', lineInPath] = /^(.*?)(?::(\d+)(?:[-:]\d+)?)?$/s.exec(finding.file.trim()) ?? [];
  const line = finding.line ?? (lineInPath === undefined ? undefined : Number(lineInPath));

  for (const file of readings(written, standpoint)) {
    // Pointing at a file that the change removed is a fair citation.
    const isDeleted = candidate.files.some(({ path, status }) => path === file && status === 'deleted');
    const lines = isDeleted ? Infinity : await workspace.lineCount(candidate.tree, file);
    if (lines === null) continue;
    const isPastEnd = line !== undefined && line > Math.max(1, lines);
    return {
      ...finding,
      file,
      line,
      unverified: isPastEnd ? `the file has ${counted(lines, 'line')}` : null,
    };
  }
  return { ...finding, unverified: 'no such file' };
}

function readings(written: string, { cwd, subfolder }: Standpoint): string[] {
  const fromCwd = posix.join(subfolder, isAbsolute(written) ? posix.relative(cwd, written) : written);
  const paths = isAbsolute(written) ? [fromCwd] : [posix.normalize(written), fromCwd];
  return [...new Set(paths)].filter((path) => path !== '..' && !path.startsWith('../'));
}
