import { fenced } from '../engine/template.ts';
import type { Candidate, ChangedFile } from '../engine/vocabulary.ts';

const MOST_FILES = 200;
/** In characters. It leaves a model with a small context room to read the files. */
const LONGEST_DIFF = 80_000;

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

export function diffView(diff: string): { text: string; omitted: number } | null {
  return diff.trim() === '' ? null : excerpt(diff, LONGEST_DIFF, 'diff');
}

/** The beginning of a text, fenced, and how many characters are left out. */
export function excerpt(text: string, limit: number, language?: string): { text: string; omitted: number } {
  const shown = beginning(text, limit);
  return { text: fenced(shown, language), omitted: text.length - shown.length };
}

/** Cuts at the end of a line, unless that would waste much of the room. */
function beginning(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const lineEnd = text.lastIndexOf('\n', limit);
  return text.slice(0, lineEnd > limit / 2 ? lineEnd : limit);
}
