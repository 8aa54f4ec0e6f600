import { useLayoutEffect, useState } from 'react';
import { errorMessage } from '../../../src/base/errors.ts';
import type { Submission } from '../../../src/engine/vocabulary.ts';
import { type DiffDocument, makeDocument } from '../../diff/document.ts';
import { parsePatch } from '../../diff/patch.ts';
import { layOutRows, type Row, type RowLayout } from '../../diff/rows.ts';
import { getArchive } from '../../state/run.ts';

/** One candidate's diff. Null stands for a row at which only the others have something. */
export interface Side {
  document: DiffDocument;
  layout: RowLayout;
  rows: (Row | null)[];
}

/** Reads the candidates' diffs, by their keys. It gives a sentence while there are none. */
export function useDiffs(works: Submission[]): Map<string, DiffDocument> | string {
  const [diffs, setDiffs] = useState<Map<string, DiffDocument> | string>('Reading…');
  const trees = works.map(({ tree }) => tree).join();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the diffs change with the trees.
  useLayoutEffect(() => {
    let isWanted = true;
    read(works)
      .catch(errorMessage)
      .then((result) => isWanted && setDiffs(result));
    return () => {
      isWanted = false;
    };
  }, [trees]);
  return diffs;
}

/** Lays diffs out in equal numbers of rows, so that each file begins on the same row in all of them. */
export function alignByFile(documents: DiffDocument[], width: number): Side[] {
  const sides = documents.map(
    (document): Side => ({ document, layout: layOutRows(document, width), rows: [] }),
  );
  const byPath = sides.map(({ document: { files, fileLines }, layout: { rows, firstRows } }) => {
    const startOf = (file: number): number => firstRows[fileLines[file] ?? -1] ?? rows.length;
    return new Map(files.map(({ path }, file) => [path, rows.slice(startOf(file), startOf(file + 1))]));
  });
  for (const path of [...new Set(byPath.flatMap((files) => [...files.keys()]))].sort()) {
    const height = Math.max(...byPath.map((files) => files.get(path)?.length ?? 0));
    for (const [index, { rows }] of sides.entries()) {
      const own = byPath[index]?.get(path);
      for (let row = 0; row < height; row++) rows.push(own?.[row] ?? null);
    }
  }
  return sides;
}

async function read(works: Submission[]): Promise<Map<string, DiffDocument>> {
  const { highlight } = await import('../../diff/highlight.ts');
  const documentOf = async ({ key, base, tree }: Submission): Promise<[string, DiffDocument]> => [
    key,
    makeDocument(parsePatch(await getArchive().diff(base.tree, tree)), [], highlight),
  ];
  return new Map(await Promise.all(works.map(documentOf)));
}
