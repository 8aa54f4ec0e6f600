import { fenced } from '../../../base/template.ts';
import type { Candidate, ChangedFile } from '../../vocabulary.ts';

const MOST_FILES = 200;

export interface CheckView {
  command: string;
  passed: boolean;
  advisory: boolean;
  ending: string;
  /** Fenced and with the path of its log, and only for a check that failed. */
  output: string | null;
}

export function checkViews({ checks }: Pick<Candidate, 'checks'>): CheckView[] {
  return checks.map(({ command, passed, advisory, ending, output, log }) => ({
    command,
    passed,
    advisory,
    ending,
    output: passed || output.trim() === '' ? null : `${fenced(output)}${log && `\n\nIts log is ${log}`}`,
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

/** The beginning of a text, fenced, and how many characters are left out. */
export function excerpt(text: string, limit: number): { text: string; omitted: number } {
  const shown = beginning(text, limit);
  return { text: fenced(shown), omitted: text.length - shown.length };
}

/** Cuts at the end of a line, unless that would waste much of the room. */
export function beginning(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const lineEnd = text.lastIndexOf('\n', limit);
  return text.slice(0, lineEnd > limit / 2 ? lineEnd : limit);
}
