import type { RunState } from '../../engine/state/state.ts';
import { plain } from '../plain.ts';

/** Makes a run's text fit to leave the machine. */
export type Share = (text: string) => string;

/** A folder's name, which may have spaces inside it. The bounds keep the search linear. */
const NAME = String.raw`[^\s/'"\x60()<>:=,]{1,255}(?: [^\s/'"\x60()<>:=,]{1,255}){0,3}`;
const NAME_ENDS = String.raw`(?![\w-]|\.\w)`;
const PREFIX = '(?:file://)?(?:/private)?';
const HOME = /^(?:(?:\/var)?\/home\/[^/]+|\/Users\/[^/]+|\/root)(?=\/|$)/;

/**
 * Writes paths in the checkout and its copies from the repository's root, and hides where the records and the user's
 * home are. It goes by the journal alone, since another machine may write the report.
 */
export function shareable({ id, plan, iterations }: RunState): Share {
  const inRecords = (kinds: string): string => `${PREFIX}(?:/${NAME}){1,24}/(?:${kinds})/${escaped(id)}`;
  const { root, mainCheckout } = plan.repository;
  const checkouts = [root, mainCheckout, plan.worktree?.origin ?? root];
  const logs = iterations.flatMap(({ candidate }) => candidate?.checks.map(({ log }) => log) ?? []);
  const homes = [...checkouts, ...logs].flatMap((path) => HOME.exec(path)?.[0] ?? []);

  const copy = `${inRecords('copies|side-worktrees')}(?:/[\\w-]+(?:\\.[\\w-]+)*)?`;
  const projects = new RegExp(`(?:${copy}|${anyOf(checkouts)})${NAME_ENDS}(/(?=\\S))?`, 'g');
  const records = new RegExp(inRecords('runs'), 'g');
  const home = new RegExp(`(?:${anyOf(homes)})${NAME_ENDS}`, 'g');
  return (text) =>
    plain(text)
      .replaceAll(records, '[records]')
      .replaceAll(projects, (_, slash) => (slash ? '' : '.'))
      .replaceAll(home, '~');
}

/** The longest first, since one folder may hold another. */
function anyOf(folders: string[]): string {
  const spellings = new Set(folders.flatMap((folder) => [folder, folder.replaceAll(' ', '%20')]));
  const patterns = [...spellings]
    .filter((folder) => folder.length > 1)
    .sort((first, second) => second.length - first.length)
    // A short root such as `/app` is also the end of many relative paths.
    .map((folder) => `${folder.lastIndexOf('/') === 0 ? '(?<![\\w.])' : ''}${PREFIX}${escaped(folder)}`);
  return patterns.join('|') || '(?!)';
}

function escaped(text: string): string {
  return text.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
