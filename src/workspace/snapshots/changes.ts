import type { ChangedFile } from '../../engine/vocabulary.ts';
import { type Git, OBJECT_ID } from '../git/git.ts';
import { encodePath } from '../git/path-bytes.ts';
import { isWithin } from '../paths.ts';
import { RecentAnswers } from './recent-answers.ts';

type Change = Pick<ChangedFile, 'path' | 'status' | 'renamedFrom'>;
type Patch = { text: string; isCut: boolean };

const DIFF = ['diff-tree', '-r', '--find-renames'];
const COUNTED = [...DIFF, '-z', '--raw', '--numstat'];
const BINARY = /(?:^|\n)Binary files [^\n]* differ\n/;
const FILE_START = /(?<=\n)(?=diff --git )/;
const SOURCE_NAME =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|cc|cpp|h|hpp|cs|php|sh|bash|ps1|sql|lua|pl|vue|svelte|html|css|ya?ml|toml)"?$/;
const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };
/** Their paths must fit on one command line. */
const MOST_FILES_AT_ONCE = 100;

/** The gate, the search for tampering and every reviewer's copy compare the same few pairs of trees. */
const COMPARISONS_KEPT = 8;
const recentComparisons = new WeakMap<Git, RecentAnswers<string[]>>();

export async function listChanges(git: Git, fromTree: string, toTree: string): Promise<ChangedFile[]> {
  const records = await compare(git, COUNTED, fromTree, toTree);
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
  const write = async (flags: string[], only: string[]): Promise<Patch> => {
    const args = [...DIFF, '--patch', ...flags, fromTree, toTree, '--', ...only];
    const result = await git.attempt(args, { maxBytes });
    if (!result.ok && !result.cut) throw git.failure(args, result);
    return { text: result.output.toString(), isCut: result.cut };
  };
  const patch = await write([], paths);
  const text = patch.isCut ? cutAtLine(patch.text, maxBytes) : patch.text;
  if (!BINARY.test(text)) return text;

  // One NUL byte makes git call a file binary, and would hide the code around it.
  const sections = text.split(FILE_START);
  const hidden = new Map(
    sections.flatMap((section, place) => (BINARY.test(section) ? [[keyOf(section), place]] : [])),
  );
  const listBinaries = async (): Promise<Change[]> =>
    (await listChanges(git, fromTree, toTree)).filter(
      ({ path, added }) =>
        added === null && (paths.length === 0 || paths.some((only) => isWithin(path, only))),
    );
  let room = maxBytes;
  for await (const { text: section, isCut } of textSections(
    (only = paths) => write(['--text'], only),
    listBinaries,
  )) {
    const place = hidden.get(keyOf(section));
    hidden.delete(keyOf(section));
    if (place === undefined || !isMostlyText(section)) continue;
    const shown = section.slice(0, Math.max(room, keyOf(section).length + 1));
    room -= shown.length;
    // The last section may end with the note that the whole patch was cut.
    const ending = sections[place]?.split(BINARY)[1] ?? '';
    const lines = isCut || shown.length < section.length ? cutAtLine(shown, maxBytes) : shown;
    sections[place] = lines.replaceAll('\0', '␀') + ending;
  }
  return sections.join('');
}

/** Each file's patch as text. Where real binaries fill the whole patch, the files are asked for in smaller groups. */
async function* textSections(
  write: (only?: string[]) => Promise<Patch>,
  listBinaries: () => Promise<Change[]>,
): AsyncGenerator<Patch> {
  const whole = await write();
  yield* sectionsOf(whole).filter(({ isCut }) => !isCut);
  if (whole.isCut) yield* inGroups(await listBinaries());

  async function* inGroups(files: Change[]): AsyncGenerator<Patch> {
    if (files.length === 0) return;
    if (files.length <= MOST_FILES_AT_ONCE) {
      const patch = await write(files.flatMap(({ path, renamedFrom }) => [renamedFrom ?? [], path].flat()));
      if (!patch.isCut || files.length === 1) return yield* sectionsOf(patch);
    }
    const half = Math.ceil(files.length / 2);
    yield* inGroups(files.slice(0, half));
    yield* inGroups(files.slice(half));
  }
}

function sectionsOf({ text, isCut }: Patch): Patch[] {
  return text
    .split(FILE_START)
    .map((section, place, all) => ({ text: section, isCut: isCut && place === all.length - 1 }));
}

function cutAtLine(text: string, maxBytes: number): string {
  return `${text.slice(0, text.lastIndexOf('\n') + 1)}[The diff is cut here, at ${maxBytes} bytes.]\n`;
}

/** A file that becomes a link has two sections under one header, which their second lines tell apart. */
function keyOf(section: string): string {
  return section.split('\n', 2).join('\n');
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
export async function changedPaths(git: Git, from: string, to: string): Promise<string[]> {
  if (!recentComparisons.get(git)?.peek([...COUNTED, from, to].join(' ')))
    return compare(git, ['diff-tree', '-r', '-z', '--name-only', '--no-renames'], from, to);
  // The gate has listed these changes already. Git orders paths by their bytes.
  return (await listChanges(git, from, to))
    .flatMap(({ path, renamedFrom }) => [renamedFrom ?? [], path].flat())
    .map((path) => ({ path, bytes: encodePath(path) }))
    .sort((one, other) => Buffer.compare(one.bytes, other.bytes))
    .map(({ path }) => path);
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
