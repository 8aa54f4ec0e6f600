import { isUtf8 } from 'node:buffer';
import type { Store } from './store.ts';
import { editTree, LINK_MODE, listTree } from './trees.ts';

/** A tree in which one text file has been rewritten in its own encoding. Anything else at that path stays as it is. */
export async function rewriteInTree(
  store: Store,
  tree: string,
  path: string,
  rewrite: (text: string) => string,
): Promise<string> {
  const file = (await listTree(store.git, tree)).files.get(path);
  if (!file || file.mode === LINK_MODE) return tree;
  const bytes = await store.git.bytes(['cat-file', 'blob', file.object]);
  const input = rewritten(bytes, rewrite);
  if (input.equals(bytes)) return tree;
  const object = await store.git.text(['hash-object', '-w', '--stdin'], { input });
  return editTree(store, tree, new Map([[path, { ...file, object }]]));
}

function rewritten(bytes: Buffer, rewrite: (text: string) => string): Buffer {
  const mark = bytes.length % 2 === 0 ? bytes.toString('hex', 0, 2) : '';
  if (mark === 'fffe') return Buffer.from(rewrite(bytes.toString('utf16le')), 'utf16le');
  if (mark === 'feff') return rewritten(Buffer.from(bytes).swap16(), rewrite).swap16();
  return isUtf8(bytes) ? Buffer.from(rewrite(bytes.toString())) : bytes;
}
