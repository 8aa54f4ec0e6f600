import { useLayoutEffect } from 'react';
import { errorMessage } from '../../../src/base/errors.ts';
import { openFindings, raisedIn } from '../../../src/engine/findings/ledger.ts';
import { OPERATOR } from '../../../src/engine/findings/own-findings.ts';
import type { RunState } from '../../../src/engine/state/state.ts';
import {
  addCitedLines,
  type DiffDocument,
  type DiffLine,
  lineOf,
  makeDocument,
  type Raised,
} from '../../diff/document.ts';
import { parsePatch } from '../../diff/patch.ts';
import type { DiffPlace } from '../../places/show-diff.ts';
import { getArchive, getRun, useRun } from '../../state/run.ts';
import { uiSlice } from '../../state/ui.ts';

interface Reading {
  /** A sentence while there is none. */
  document: DiffDocument | string;
  /** A line of the document. */
  cursor: number;
  /** The snapshot that it shows. */
  tree: string | null;
}

const NOT_YET: Reading = { document: 'Reading…', cursor: 0, tree: null };

export const reading = uiSlice(NOT_YET);

/** Reads the diff of a place, and puts findings into it as they come. Git works meanwhile, so the cockpit stays live. */
export function useReading(place: DiffPlace): Reading {
  const findings = useRun((run) =>
    findingsOn(run, place)
      .map(({ role, finding }) => `${role} ${finding.id}`)
      .join(),
  );
  // biome-ignore lint/correctness/useExhaustiveDependencies: what was read of one place goes with it.
  useLayoutEffect(() => () => reading.set(NOT_YET), [place]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new finding is read into the document.
  useLayoutEffect(() => {
    let isWanted = true;
    read(getRun(), place)
      .catch((error) => ({ ...NOT_YET, document: errorMessage(error) }))
      .then((result) => isWanted && reading.set(result));
    return () => {
      isWanted = false;
    };
  }, [place, findings]);
  return reading.use();
}

export function lineAtCursor(offset = 0): DiffLine | undefined {
  const { document, cursor } = reading.get();
  return typeof document === 'string' ? undefined : document.lines[cursor + offset];
}

/** The finding under the cursor, or the first that cites the line under it. */
export function raisedAtCursor(): Raised | undefined {
  return [lineAtCursor(), lineAtCursor(1)].find((line) => line?.kind === 'finding');
}

/** The snapshot that a comment's line is counted in. */
export function latestTree({ iterations }: RunState): string | undefined {
  return iterations.findLast(({ candidate, abandoned }) => candidate && !abandoned)?.candidate?.tree;
}

async function read(run: RunState, place: DiffPlace): Promise<Reading> {
  const work = workOf(run, place);
  const base =
    place.against === null ? (work?.base ?? run.base) : run.iterations[place.against - 1]?.candidate;
  if (!work || !base) throw new Error('That iteration has no candidate.');

  const archive = getArchive();
  const { document: earlier, tree } = reading.get();
  const isKnown = typeof earlier !== 'string' && tree === work.tree;
  const [files, { highlight }] = await Promise.all([
    isKnown ? earlier.files : archive.diff(base.tree, work.tree).then(parsePatch),
    import('../../diff/highlight.ts'),
  ]);
  const raised = findingsOn(run, place);
  const cited = [
    ...raised.flatMap(({ finding }) => (finding.unverified ? [] : finding)),
    ...(place.at ? [place.at] : []),
  ];
  await addCitedLines(files, cited, (path) => archive.file(work.tree, path));
  const document = makeDocument(files, raised, highlight);
  const before = lineAtCursor();
  const cursor = before
    ? document.lines.findIndex((line) => isSameLine(line, before))
    : lineOf(document, place.at ?? {});
  return { document, cursor: Math.max(0, cursor), tree: work.tree };
}

function workOf(run: RunState, { iteration, submission }: DiffPlace) {
  return run.submissions.get(submission ?? '') ?? run.iterations[iteration - 1]?.candidate;
}

/** The reviewers' findings, then the operator's comments: those made on this work, and on the latest all that are open. */
function findingsOn(run: RunState, place: DiffPlace): Raised[] {
  const record = run.iterations[place.iteration - 1];
  const ofSubmission = (): Raised[] =>
    run.turns
      .filter((turn) => turn.submission === place.submission)
      .flatMap(({ role, review }) => review?.findings.map((finding) => ({ role, finding })) ?? []);
  const found = place.submission === null ? (record ? raisedIn(record) : []) : ofSubmission();
  if (run.comments.length === 0) return found;

  const tree = workOf(run, place)?.tree;
  const isLatest = place.submission !== null || tree === latestTree(run);
  const open = new Set(isLatest ? openFindings(run).map(({ finding }) => finding.id) : []);
  const comments = run.comments.filter(
    ({ subject, finding }) => subject.tree === tree || open.has(finding.id),
  );
  return [...found, ...comments.map(({ finding }) => ({ role: OPERATOR, finding }))];
}

function isSameLine(line: DiffLine, other: DiffLine): boolean {
  if (other.kind === 'code') return line.kind === 'code' && line.code === other.code;
  if (other.kind === 'finding') return line.kind === 'finding' && line.finding.id === other.finding.id;
  return line.file === other.file;
}
