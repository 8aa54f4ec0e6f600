import { isCode, isTestPath } from '../evidence/test-side/paths.ts';
import type { Git } from '../workspace/git/git.ts';
import { isLockfile } from '../workspace/ignored/kinds.ts';

export interface PastCommit {
  id: string;
  /** 0 for the newest. No commit has a lower place than its descendants. */
  place: number;
  /** Null for a first commit, and for the oldest ones of a shallow clone. */
  parent: string | null;
  subject: string;
  body: string;
  /** Its changed lines and files, less lockfiles. */
  lines: number;
  files: number;
  /** The changed files that are the program itself. */
  sources: SourceChange[];
  changesTests: boolean;
}

export interface SourceChange {
  path: string;
  /** Differs from `path` after a rename. */
  oldPath: string;
  added: number;
  removed: number;
}

const NOT_THE_PROGRAM =
  /(^|\/)(\.[^/]*|docs?|examples?|samples?|bench(marks?)?|node_modules|vendor|third_party|dist)(\/|$)|\.min\.\w+$|(^|\/)(readme|history|change(s|log)|news|authors)\.(rdoc|markdown|mdx)$/i;
const NUMSTAT = /^\n?(\d+|-)\t(\d+|-)\t(.*)$/s;
/** What the user's config could otherwise change in the listing. */
const PLAIN_LOG = [
  '--no-show-signature',
  '--no-notes',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--no-relative',
];

/** The commits behind `tip` from one place up to another, the newest first. A merge has no change of its own. */
export async function readHistory(git: Git, tip: string, from: number, to: number): Promise<PastCommit[]> {
  const records = await git.records([
    'log',
    ...PLAIN_LOG,
    '--date-order',
    '--no-merges',
    '--root',
    '--find-renames',
    '--numstat',
    '-z',
    '--encoding=UTF-8',
    '--format=commit %H %P%n%s%n%b',
    `--skip=${from}`,
    `--max-count=${to - from}`,
    tip,
    '--',
  ]);
  const commits: PastCommit[] = [];
  for (let index = 0; index < records.length; index++) {
    const record = records[index] ?? '';
    const [, added, removed, named] = NUMSTAT.exec(record) ?? [];
    const commit = commits.at(-1);
    if (named === undefined || !commit) {
      if (record.startsWith('commit ')) commits.push(commitOf(record, from + commits.length));
      continue;
    }
    // A rename has its two paths in records of their own.
    const [oldPath = '', path = ''] = named ? [named, named] : [records[++index], records[++index]];
    countChange(commit, { path, oldPath, added: Number(added) || 0, removed: Number(removed) || 0 });
  }
  return commits;
}

/** Tests, documents, examples and other people's code are no place for a bug that a user would meet. */
function isSource(path: string): boolean {
  return isCode(path) && !isTestPath(path) && !isLockfile(path) && !NOT_THE_PROGRAM.test(path);
}

function commitOf(record: string, place: number): PastCommit {
  const [heading = '', subject = '', ...body] = record.split('\n');
  const [, id = '', parent] = heading.split(' ');
  return {
    id,
    place,
    parent: parent || null,
    subject,
    body: body.join('\n'),
    lines: 0,
    files: 0,
    sources: [],
    changesTests: false,
  };
}

function countChange(commit: PastCommit, change: SourceChange): void {
  if (isLockfile(change.path)) return;
  commit.lines += change.added + change.removed;
  commit.files++;
  commit.changesTests ||= isTestPath(change.path);
  if (isSource(change.path) && change.added + change.removed > 0) commit.sources.push(change);
}
