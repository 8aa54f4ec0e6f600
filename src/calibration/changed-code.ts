import { extname } from 'node:path';
import { readSource, SYNTAX, type Syntax } from '../evidence/tampering/source.ts';
import type { Git } from '../workspace/git/git.ts';
import type { PastCommit, SourceChange } from './history.ts';

/** What a commit does to the code of one file. Comments, layout and lines that only move are no part of it. */
export interface ChangedCode {
  /** The lines of the old file that it changes or removes, by number. */
  removed: Map<number, string>;
  /** The lines of the old file between which it only adds. */
  beside: number[];
  /** The lines of the new file that it changes or adds. */
  added: Map<number, string>;
}

interface Line {
  isChanged: boolean;
  /** Without comments. */
  text: string;
  /** Null for one with no code. */
  essence: string | null;
}

/** With this much context, a patch holds both versions of a file whole. */
const WHOLE_FILE = '--unified=100000';
const LONGEST_PATCH_BYTES = 2 ** 21;
const IMPORT = /^\s*(import\b|from \S+ import\b|use \w+::|#\s*include\b|(var|let|const) [^=]+= require\()/;

const SYNTAXES: [RegExp, Syntax][] = [
  [/^\.[cm]?[jt]sx?$/, SYNTAX.javascript],
  [/^\.pyi?$/, SYNTAX.python],
  [/^\.go$/, SYNTAX.go],
  [/^\.rs$/, SYNTAX.rust],
  [/^\.rb$/, SYNTAX.ruby],
  [/^\.(sh|bash|zsh|fish|pl|pm|r|exs?|jl|nix|tf|ps1)$/i, SYNTAX.shell],
];

export async function changedCode(git: Git, commit: PastCommit, file: SourceChange): Promise<ChangedCode> {
  const args = [
    ...['diff-tree', '--root', '--patch', '--find-renames', '--ignore-all-space', WHOLE_FILE, commit.id],
    ...['--', `:(literal)${file.oldPath}`, `:(literal)${file.path}`],
  ];
  const result = await git.attempt(args, { maxBytes: LONGEST_PATCH_BYTES });
  if (!result.ok && !result.cut) throw git.failure(args, result);
  const lines = result.cut ? [] : result.output.toString().split('\n').slice(0, -1);
  const start = lines.findIndex((line) => line.startsWith('@@'));
  const body = start === -1 ? [] : lines.slice(start + 1).filter((line) => !line.startsWith('\\'));

  const [before, after] = [versionOf(body, '-', file.oldPath), versionOf(body, '+', file.path)];
  const added = changedLines(after, before);
  return {
    removed: changedLines(before, after),
    beside: added.size > 0 ? besideInsertions(body).filter((line) => line >= 1 && line <= before.length) : [],
    added,
  };
}

function changedLines(version: Line[], other: Line[]): Map<number, string> {
  const moved = new Set(other.flatMap(({ isChanged, essence }) => (isChanged ? [essence] : [])));
  const changed = new Map<number, string>();
  for (const [index, { isChanged, essence, text }] of version.entries()) {
    if (isChanged && essence !== null && !moved.has(essence)) changed.set(index + 1, text);
  }
  return changed;
}

function versionOf(patch: string[], sign: '-' | '+', path: string): Line[] {
  const lines = patch.filter((line) => line[0] !== (sign === '-' ? '+' : '-'));
  // Most other languages have the comments and strings of C.
  const [, syntax = SYNTAX.java] = SYNTAXES.find(([extension]) => extension.test(extname(path))) ?? [];
  const source = readSource(lines.map((line) => line.slice(1)).join('\n'), syntax);
  const [texts, codes] = [source.text.split('\n'), source.code.split('\n')];
  return lines.map((line, index) => {
    const [text = '', code = ''] = [texts[index], codes[index]];
    const isCode = /[\p{L}\p{N}]/u.test(code) && !IMPORT.test(code);
    const essence = text.replaceAll(/[;,]\s*$|\s/g, '').replaceAll("'", '"');
    return { isChanged: line[0] === sign, text, essence: isCode ? essence : null };
  });
}

function besideInsertions(patch: string[]): number[] {
  const lines: number[] = [];
  let oldLine = 0;
  for (const [index, line] of patch.entries()) {
    if (line[0] !== '+') oldLine++;
    else if (!/^[-+]/.test(patch[index - 1] ?? '')) lines.push(oldLine, oldLine + 1);
  }
  return lines;
}
