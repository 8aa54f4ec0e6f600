import type { Citation, RecordedFinding } from '../../src/engine/vocabulary.ts';
import { visible } from '../../src/reports/plain.ts';
import type { Highlighter } from './highlight.ts';
import type { CodeLine, FilePatch, Hunk } from './patch.ts';

const CONTEXT_LINES = 3;
/** Lines are highlighted together, since a comment or a string may span several. */
const BLOCK_LINES = 200;

/** Heads the findings that cite no file of the work. */
const NO_FILE: FilePatch = { path: 'Findings with no place', remarks: [], hunks: [], added: 0, removed: 0 };

export interface Raised {
  role: string;
  finding: RecordedFinding;
}

export type DiffLine = { file: FilePatch } & (
  | { kind: 'file' }
  | { kind: 'gap'; heading: string }
  | { kind: 'code'; code: CodeLine; block: CodeLine[] }
  | ({ kind: 'finding' } & Raised)
);

export interface DiffDocument {
  files: FilePatch[];
  lines: DiffLine[];
  /** Where each file begins, and where each finding stands. */
  fileLines: number[];
  findingLines: number[];
  raised: Raised[];
  highlight: Highlighter;
}

/** Lines to show for a place that is cited and that the patch leaves out. Changes the files, and adds to them. */
export async function addCitedLines(
  files: FilePatch[],
  citations: Citation[],
  read: (path: string) => Promise<string | null>,
): Promise<void> {
  for (const { file: path, line = 1 } of citations) {
    const known = files.find((file) => file.path === path);
    const shown = new Set(
      known?.hunks.flatMap(({ lines }) => lines.filter(isKept).map(({ number }) => number)),
    );
    const text = path === undefined || shown.has(line) ? null : await read(path);
    if (path === undefined || text === null || text.includes('\0')) continue;
    const file = known ?? { path, remarks: ['unchanged'], hunks: [], added: 0, removed: 0 };
    if (!known) files.push(file);
    file.hunks.push(excerpt(text, line, shown));
    file.hunks.sort((first, second) => (first.lines[0]?.number ?? 0) - (second.lines[0]?.number ?? 0));
  }
}

/** Each finding stands under its line, or under its file's name when it cites none that is there. */
export function makeDocument(files: FilePatch[], raised: Raised[], highlight: Highlighter): DiffDocument {
  const lines = files.flatMap((file) =>
    linesOf(
      file,
      raised.filter(({ finding }) => finding.file === file.path),
    ),
  );
  const placeless = raised.filter(({ finding }) => !files.some(({ path }) => path === finding.file));
  if (placeless.length > 0) lines.push(...linesOf(NO_FILE, placeless));
  const placesOf = (kind: DiffLine['kind']): number[] =>
    lines.flatMap((line, index) => (line.kind === kind ? index : []));
  return { files, lines, fileLines: placesOf('file'), findingLines: placesOf('finding'), raised, highlight };
}

/** The line of the code that is cited, or else that of its file's name. -1 when neither is there. */
export function lineOf({ lines }: DiffDocument, { file, line: number }: Citation): number {
  const cited = lines.findIndex(
    (line) =>
      line.kind === 'code' && line.code.number === number && isKept(line.code) && line.file.path === file,
  );
  return cited === -1 ? lines.findIndex((line) => line.file.path === file) : cited;
}

function linesOf(file: FilePatch, raised: Raised[]): DiffLine[] {
  const unplaced = new Set(raised);
  const body: DiffLine[] = [];
  let expected = 1;
  for (const { heading, lines } of file.hunks) {
    if ((lines[0]?.number ?? 0) > expected) body.push({ kind: 'gap', file, heading });
    expected = (lines.at(-1)?.number ?? 0) + 1;
    for (let start = 0; start < lines.length; start += BLOCK_LINES) {
      const block = lines.slice(start, start + BLOCK_LINES);
      for (const code of block) {
        body.push({ kind: 'code', file, code, block });
        for (const each of unplaced) {
          if (each.finding.line !== code.number || !isKept(code)) continue;
          body.push({ kind: 'finding', file, ...each });
          unplaced.delete(each);
        }
      }
    }
  }
  const onFile = [...unplaced].map((each): DiffLine => ({ kind: 'finding', file, ...each }));
  return [{ kind: 'file', file }, ...onFile, ...body];
}

function excerpt(text: string, line: number, shown: Set<number>): Hunk {
  const first = Math.max(1, line - CONTEXT_LINES);
  const texts = text
    .replace(/\n$/, '')
    .split('\n', line + CONTEXT_LINES)
    .slice(first - 1);
  const lines = texts.map((each, offset): CodeLine => {
    return { sign: ' ', number: first + offset, oldNumber: first + offset, raw: each, text: visible(each) };
  });
  return { heading: '', lines: lines.filter(({ number }) => !shown.has(number)) };
}

function isKept({ sign }: CodeLine): boolean {
  return sign !== '-';
}
