import { createHash, randomUUID } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import type { Snapshot } from '../../engine/vocabulary.ts';
import { Git } from '../git/git.ts';
import { findCommit } from '../git/history.ts';
import { copyObjects, objectFormatOf, type Store } from './store.ts';

/** A snapshot as its ref names it. */
export type KeptSnapshot = { label: string; commit: string };

const REFS = 'refs/snapshots';

/** Keeps a tree for as long as the run's records. */
export async function keepSnapshot(store: Store, tree: string, label: string): Promise<Snapshot> {
  const commit = await writeCommitObject(store, tree, `Enbanc snapshot: ${label}`);
  await writeRef(store, { label, commit });
  return { tree, commit };
}

/** Starts no process, since finding a snapshot looks through every run of a project. */
export function listSnapshots(gitFolder: string): KeptSnapshot[] {
  const folder = join(gitFolder, REFS);
  return (existsSync(folder) ? readdirSync(folder) : []).map((name) => {
    const dash = name.lastIndexOf('-');
    return { label: name.slice(0, dash), commit: name.slice(dash + 1) };
  });
}

/** The migration of a run folder of version 1, whose snapshots are in the user's repository. They stay there too. */
export async function importFromRefs(
  store: Store,
  root: string,
  runId: string,
  inheritedBase?: string,
): Promise<void> {
  const user = new Git(root);
  if (inheritedBase && (await findCommit(user, inheritedBase)))
    await importSnapshot(store, user, inheritedBase, 'base');
  const refs = await listRunRefs(user, runId);
  // A ref with a parent is a commit of the user's history, which must not come along.
  const objects = refs.map(({ commit, tree, hasParent }) => (hasParent ? tree : commit));
  await copyObjects(user, store, objects, '--revs');
  for (const { ref, commit } of refs.filter(({ hasParent }) => !hasParent)) {
    await writeRef(store, { label: ref.slice(ref.lastIndexOf('/') + 1).replace(/-\w{8}$/, ''), commit });
  }
}

/** Copies those of the objects that are trees in the user's repository, with their files. */
export async function importTrees(store: Store, root: string, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  const user = new Git(root);
  const input = `${ids.join('\n')}\n`;
  const kinds = await user.text(['cat-file', '--batch-check=%(objecttype) %(objectname)'], { input });
  await copyObjects(user, store, kinds.match(/(?<=^tree )\w+/gm) ?? [], '--revs');
}

/** Takes over a snapshot of another run's. What it shares with this store's own is not copied again. */
export async function importSnapshot(store: Store, from: Git, commit: string, label: string): Promise<void> {
  const own = listSnapshots(store.gitFolder).map((kept) => `^${kept.commit}^{tree}`);
  await copyObjects(from, store, [commit, ...own], '--revs');
  await writeRef(store, { label, commit });
}

/** The refs by which a run keeps commits in the user's repository. */
export async function listRunRefs(
  user: Git,
  runId: string,
): Promise<(Snapshot & { ref: string; hasParent: boolean })[]> {
  const format = '--format=%(refname) %(objectname) %(tree) %(parent)';
  const lines = (await user.text(['for-each-ref', format, runRefs(runId)])).split('\n').filter(Boolean);
  return lines.map((line) => {
    const [ref = '', commit = '', tree = '', parent] = line.split(' ');
    return { ref, commit, tree, hasParent: Boolean(parent) };
  });
}

export function runRefs(runId: string): string {
  return `refs/enbanc/${runId}/`;
}

/** As `git commit-tree` would, which costs a process for every snapshot. */
async function writeCommitObject(store: Store, tree: string, message: string): Promise<string> {
  const person = `Enbanc <enbanc@localhost> ${Math.floor(Date.now() / 1000)} +0000`;
  const text = `tree ${tree}\nauthor ${person}\ncommitter ${person}\n\n${message}\n`;
  const object = Buffer.from(`commit ${Buffer.byteLength(text)}\0${text}`);
  const id = createHash(objectFormatOf(store)).update(object).digest('hex');
  const folder = join(store.gitFolder, 'objects', id.slice(0, 2));
  const draft = join(folder, `tmp_obj_${randomUUID()}`);
  await mkdir(folder, { recursive: true });
  await writeFile(draft, deflateSync(object));
  await rename(draft, join(folder, id.slice(2)));
  return id;
}

/** A ref never moves, so it needs no lock. */
async function writeRef({ gitFolder }: Store, { label, commit }: KeptSnapshot): Promise<void> {
  const name = `${label.replaceAll(/[^\p{L}\p{N}_-]/gu, '-')}-${commit}`;
  const draft = join(gitFolder, `${name}.${Math.random()}`);
  await mkdir(join(gitFolder, REFS), { recursive: true });
  await writeFile(draft, `${commit}\n`);
  await rename(draft, join(gitFolder, REFS, name));
}
