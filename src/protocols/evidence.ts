import { fenced } from '../engine/template.ts';
import type { Candidate, ChangedFile } from '../engine/vocabulary.ts';

const MOST_FILES = 200;

export interface CheckView {
  command: string;
  passed: boolean;
  advisory: boolean;
  ending: string;
  /** Fenced, and only for a check that failed. */
  output: string | null;
}

export function checkViews({ checks }: Candidate): CheckView[] {
  return checks.map(({ command, passed, advisory, ending, output }) => ({
    command,
    passed,
    advisory,
    ending,
    output: passed || output.trim() === '' ? null : fenced(output),
  }));
}

export function fileList(files: ChangedFile[], most = MOST_FILES): string {
  const lines = files.slice(0, most).map(({ path, status, renamedFrom, added, removed }) => {
    const size = added === null ? 'binary' : `+${added} -${removed}`;
    return `- ${path} (${status}${renamedFrom ? ` from ${renamedFrom}` : ''}, ${size})`;
  });
  if (files.length > most) lines.push(`- and ${files.length - most} more`);
  return lines.join('\n');
}
