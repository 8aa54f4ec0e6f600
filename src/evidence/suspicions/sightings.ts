import type { Steps } from '../../base/pacing.ts';
import { essence } from '../tampering/source.ts';

/** One place where a rule saw its sign. */
export type Sighting = {
  path: string;
  /** Absent when the line is gone. */
  line?: number;
  quote: string;
  /** What the place does, as a predicate: "silences a check". */
  what: string;
  /** The sign itself, which an edit to the rest of the line leaves alone. */
  mark: string;
  /** The rules that a suppression names. With none, it silences all. */
  rules?: string[];
};

type Placed = { file: number; sighting: Sighting };

/** How an old sighting is found again: on a line that moved anywhere, or on an edited line of its file. */
const LIKENESSES: ((placed: Placed) => string)[] = [
  ({ file, sighting }) => `${file} ${sighting.mark} ${essence(sighting.quote)}`,
  ({ sighting }) => `${sighting.mark} ${essence(sighting.quote)}`,
  ({ file, sighting }) => `${file} ${sighting.mark} ${sighting.rules}`,
  ({ file, sighting }) => `${file} ${sighting.mark}`,
];

/** The sightings that a change adds. Each old one accounts for one that is there now. */
export function* netNew<File>(
  edits: { before: File | null; after: File | null }[],
  find: (file: File) => Steps<Sighting[]>,
): Steps<Sighting[]> {
  let olds: Placed[] = [];
  let news: Placed[] = [];
  for (const [file, { before, after }] of edits.entries()) {
    for (const sighting of before ? yield* find(before) : []) olds.push({ file, sighting });
    for (const sighting of after ? yield* find(after) : []) news.push({ file, sighting });
    yield;
  }
  for (const keyOf of LIKENESSES) {
    const stacks = new Map<string, Placed[]>();
    for (const old of olds) {
      const stack = stacks.get(keyOf(old)) ?? [];
      stacks.set(keyOf(old), stack);
      stack.push(old);
      yield;
    }
    const unmatched: Placed[] = [];
    for (const now of news) {
      const stack = stacks.get(keyOf(now));
      const old = stack?.at(-1);
      if (old && breadthOf(now.sighting) <= breadthOf(old.sighting)) stack?.pop();
      else unmatched.push(now);
      yield;
    }
    [olds, news] = [[...stacks.values()].flat(), unmatched];
  }
  return news.map(({ sighting }) => sighting);
}

function breadthOf({ rules }: Sighting): number {
  return rules?.length || Number.POSITIVE_INFINITY;
}
