import type { Git } from '../workspace/git/git.ts';

/** Where a line was written. */
export interface Origin {
  commit: string;
  /** As they were in that commit. */
  file: string;
  line: number;
}

const HEADING = /^([\da-f]{40,64}) (\d+) (\d+)/;
const ESCAPES: Record<string, string> = { t: '\t', n: '\n', r: '\r' };

/**
 * The origins of some lines of a file at a commit, by line. It looks past changes of spacing, renames and moves.
 * It goes no further back than `limit`, and leaves out the lines that are older.
 */
export async function blame(
  git: Git,
  { commit, path, lines }: { commit: string; path: string; lines: number[] },
  limit: string | null,
): Promise<Map<number, Origin>> {
  const origins = new Map<number, Origin>();
  if (lines.length === 0) return origins;
  // A file of revisions to ignore that the config names need not exist, and makes git guess at lines.
  const options = ['--line-porcelain', '--root', '-w', '-M', '-C', '--no-textconv', '--no-ignore-revs-file'];
  const ranges = rangesOf(lines).map(([first, last]) => `-L${first},${last}`);
  const args = ['blame', ...options, ...ranges, commit, ...(limit ? [`^${limit}`] : []), '--', path];
  // Git cannot blame a submodule, or a path that is no valid UTF-8.
  const { ok, output } = await git.attempt(args);

  for (const entry of ok ? output.toString().split(/\n\t[^\n]*\n/) : []) {
    const [, id, line, lineNow] = HEADING.exec(entry) ?? [];
    const file = /\nfilename ([^\n]*)/.exec(entry)?.[1];
    if (!id || !file || /\nboundary(\n|$)/.test(entry)) continue;
    origins.set(Number(lineNow), { commit: id, file: unquoted(file), line: Number(line) });
  }
  return origins;
}

/** Git finds a move by the likeness of a run of lines, so neighbours are asked about together. */
function rangesOf(lines: number[]): [number, number][] {
  const ranges: [number, number][] = [];
  for (const line of [...new Set(lines)].sort((one, other) => one - other)) {
    const last = ranges.at(-1);
    if (last?.[1] === line - 1) last[1] = line;
    else ranges.push([line, line]);
  }
  return ranges;
}

function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  return name.slice(1, -1).replaceAll(/\\(.)/g, (_, sign: string) => ESCAPES[sign] ?? sign);
}
