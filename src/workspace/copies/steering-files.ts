import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { execa } from 'execa';
import { shellWord } from '../../base/shell-word.ts';
import { statsAt } from '../folders.ts';
import { encodePath } from '../git/path-bytes.ts';
import { isWithin, parentsOf, repositoryPath } from '../paths.ts';
import { changedPaths } from '../snapshots/changes.ts';
import { LINK_MODE, readTreeFiles, type TreeFile } from '../snapshots/trees.ts';
import { steersAgents } from '../steering.ts';
import type { Layout } from './layout.ts';
import type { Site } from './site.ts';

/** From a copy's root. It runs a command with the candidate's own steering files in place. */
export const AS_SUBMITTED = '.git/as-submitted';
const VERSIONS = '.git/steering';

/**
 * Puts the base's version of each changed file that steers an agent into a finished copy, and returns their paths.
 * The index goes with the files, or `git stash` and checks that ask git for the files would fail.
 */
export async function revertSteeringFiles(site: Site, base: Layout, candidate: Layout): Promise<string[]> {
  const paths = await changedSteeringFiles(site, base, candidate);
  if (paths.length === 0) return [];
  const { folder } = site;

  await mkdir(join(folder, VERSIONS, 'running'), { recursive: true });
  for (const [number, path] of paths.entries()) {
    await writeVersion(site, base.files.get(path), `${number}.base`);
    await writeVersion(site, candidate.files.get(path), `${number}.submitted`);
  }
  await writeFile(join(folder, AS_SUBMITTED), encodePath(swapScript(folder, paths)), { mode: 0o755 });
  await execa('/bin/sh', [join(folder, AS_SUBMITTED), ':'], { stdin: 'ignore' });
  return paths;
}

/** Sorted, so that a link is removed before any path that would lead through it. */
async function changedSteeringFiles(site: Site, base: Layout, candidate: Layout): Promise<string[]> {
  if (base.tree === candidate.tree) return [];
  const targets = await linkedTo(site, base);
  const paths = (await changedPaths(site.store.git, base.tree, candidate.tree)).filter(
    (path) => steersAgents(path) || targets.some((target) => isWithin(path, target)),
  );
  // The candidate may have put a file or a link in the place of the folder that held one.
  const hasRoom = (path: string): boolean => {
    const obstacle = parentsOf(path).find((parent) => statsAt(site.folder, parent)?.isDirectory() === false);
    return obstacle === undefined || paths.includes(obstacle);
  };
  return paths.filter(hasRoom).sort();
}

/** Where the base's steering files lead that are links, as `CLAUDE.md` often is. */
async function linkedTo({ store }: Site, { links }: Layout): Promise<string[]> {
  const targets = await readTreeFiles(store.git, links);
  const reached = new Set(links.map(({ path }) => path).filter((path) => steersAgents(path)));
  // A set's iterator also visits what is added on the way, so this follows chains.
  for (const path of reached) {
    const target = targets.get(path);
    const next = target && !target.startsWith('/') && repositoryPath(posix.join(path, '..', target));
    if (next) reached.add(next);
  }
  return [...reached];
}

/** Under a number, so that no agent takes it for instructions. */
async function writeVersion(
  { store, folder }: Site,
  file: TreeFile | undefined,
  name: string,
): Promise<void> {
  if (!file) return;
  const path = join(folder, VERSIONS, name);
  const content = await store.git.bytes(['cat-file', 'blob', file.object]);
  if (file.mode === LINK_MODE) await symlink(content, path);
  else await writeFile(path, content, { mode: file.mode.endsWith('755') ? 0o755 : 0o644 });
}

/** Of several commands that run at once, the first swaps the files in and the last swaps them back. */
function swapScript(folder: string, paths: string[]): string {
  return `#!/bin/sh
versions=${shellWord(join(folder, VERSIONS))}
swap() (
  PATH=$PATH:/usr/bin:/bin
  cd ${shellWord(folder)} || exit
  export GIT_DIR=.git GIT_WORK_TREE=. GIT_INDEX_FILE=.git/index
  # Git refuses a path in a submodule.
  stage() { git update-index "$@" 2>/dev/null || :; }
  for other in "$versions"/running/*; do
    [ "\${other##*/}" != $$ ] && kill -0 "\${other##*/}" 2>/dev/null && exit
  done
  version=$1
  set -- ${paths.map((path) => shellWord(`./${path}`)).join(' ')}
  for path; do
    rm -rf "$path"
    rmdir -p "\${path%/*}" 2>/dev/null
  done
  stage --force-remove -- "$@"
  number=0
  for path; do
    file=$versions/$number.$version
    if [ -e "$file" ] || [ -L "$file" ]; then
      mkdir -p "\${path%/*}" && cp -RP "$file" "$path" || exit
      stage --add -- "$path"
    fi
    number=$((number + 1))
  done
)
trap 'exit 143' HUP INT TERM
trap 'code=$?; swap base || code=1; PATH=$PATH:/usr/bin:/bin rm -f "$versions/running/$$"; exit $code' EXIT
swap submitted || exit
: >"$versions/running/$$"
"$@"
`;
}
