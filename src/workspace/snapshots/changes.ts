import type { ChangedFile } from '../../engine/vocabulary.ts';
import type { Git } from '../git/git.ts';
import { RecentAnswers } from './recent-answers.ts';

type Change = Pick<ChangedFile, 'path' | 'status' | 'renamedFrom'>;

const DIFF = ['diff-tree', '-r', '--find-renames'];
const BINARY = /(?:^|\n)Binary files .* differ\n/;
const FILE_START = /(?<=\n)(?=diff --git )/;
const SOURCE_NAME =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|cc|cpp|h|hpp|cs|php|sh|bash|ps1|sql|lua|pl|vue|svelte|html|css|ya?ml|toml)"?$/;
const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };
const OBJECT_ID = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/;

/** The gate, the search for tampering and every reviewer's copy compare the same few pairs of trees. */
const COMPARISONS_KEPT = 8;
const recentComparisons = new WeakMap<Git, RecentAnswers<string[]>>();

export async function listChanges(git: Git, fromTree: string, toTree: string): Promise<ChangedFile[]> {
  const records = await compare(git, [...DIFF, '-z', '--raw', '--numstat'], fromTree, toTree);
  // Git lists every file twice, in one order: first with its status, then with its line counts.
  const fields = records.values();
  const next = (): string => fields.next().value ?? '';
  const changes: Change[] = [];
  let record = next();
  for (; record.startsWith(':'); record = next()) {
    const status = STATUSES[record.charAt(record.lastIndexOf(' ') + 1)] ?? 'modified';
    changes.push(
      status === 'renamed' ? { status, renamedFrom: next(), path: next() } : { status, path: next() },
    );
  }
  return changes.map((change) => {
    const [added, removed] = record.split('\t');
    if (change.status === 'renamed') {
      next();
      next();
    }
    record = next();
    return { ...change, added: parseCount(added), removed: parseCount(removed) };
  });
}

export type PatchOptions = { maxBytes?: number; paths?: string[] };

/** A unified patch. One that is too long ends at a line, and says that it was cut. */
export async function writePatch(
  git: Git,
  fromTree: string,
  toTree: string,
  { maxBytes = 1_000_000, paths = [] }: PatchOptions = {},
): Promise<string> {
  const write = async (...args: string[]): Promise<{ text: string; isCut: boolean }> => {
    const result = await git.attempt(args, { maxBytes });
    if (!result.ok && !result.cut) throw git.failure(args, result);
    return { text: result.output.toString(), isCut: result.cut };
  };
  const { text, isCut } = await write(...DIFF, '--patch', fromTree, toTree, '--', ...paths);
  if (isCut)
    return `${text.slice(0, text.lastIndexOf('\n') + 1)}[The diff is cut here, at ${maxBytes} bytes.]\n`;
  if (!BINARY.test(text)) return text;

  // One NUL byte makes git call a file binary, and would hide the code around it.
  const sections = text.split(FILE_START);
  const asText = (await write(...DIFF, '--patch', '--text', fromTree, toTree, '--', ...paths)).text.split(
    FILE_START,
  );
  const byHeader = new Map(asText.map((section) => [headerOf(section), section]));
  return sections
    .map((section) => {
      const shown = BINARY.test(section) ? byHeader.get(headerOf(section)) : undefined;
      return shown && isMostlyText(shown) ? shown.replaceAll('\0', '␀') : section;
    })
    .join('');
}

function headerOf(section: string): string {
  return section.slice(0, section.indexOf('\n'));
}

/** NUL bytes aside, since any number of them could be put into a comment. */
function isMostlyText(section: string): boolean {
  const body = section.slice(section.indexOf('\n@@')).replaceAll('\0', '');
  const garbled = body.length - body.replaceAll(/\ufffd|[^\P{Cc}\t\n\r]/gu, '').length;
  return SOURCE_NAME.test(headerOf(section)) || garbled <= body.length / 20;
}

/** Both ends of a rename are among them. */
export function changedPaths(git: Git, from: string, to: string): Promise<string[]> {
  return compare(git, ['diff-tree', '-r', '-z', '--name-only', '--no-renames'], from, to);
}

/** The answer for two ids is remembered. A name may come to stand for another tree. */
async function compare(git: Git, command: string[], from: string, to: string): Promise<string[]> {
  const args = [...command, from, to];
  if (!OBJECT_ID.test(from) || !OBJECT_ID.test(to)) return git.records(args);
  const recent = recentComparisons.get(git) ?? new RecentAnswers(COMPARISONS_KEPT);
  recentComparisons.set(git, recent);
  return [...(await recent.get(args.join(' '), () => git.records(args)))];
}

function parseCount(count: string | undefined): number | null {
  return count === '-' ? null : Number(count);
}
