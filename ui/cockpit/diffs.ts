import { errorMessage } from '../../src/base/errors.ts';
import { raisedIn } from '../../src/engine/findings/ledger.ts';
import type { RunState } from '../../src/engine/state/state.ts';
import type { Citation } from '../../src/engine/vocabulary.ts';
import { addCitedLines, type DiffDocument, lineOf, makeDocument, type Raised } from '../diff/document.ts';
import { parsePatch } from '../diff/patch.ts';
import type { DiffView } from '../store.ts';
import type { Cockpit } from './cockpit.ts';
import { reveal } from './reading/view.ts';

export type DiffSubject = Pick<DiffView, 'iteration' | 'submission' | 'against'>;

/** Opens a diff at a place, or at its start. Git works meanwhile, so the cockpit stays live. */
export async function openDiff(
  cockpit: Cockpit,
  { iteration, submission, against }: DiffSubject,
  { at, origin = null }: { at?: Citation; origin?: DiffView['origin'] } = {},
): Promise<void> {
  const waiting: DiffView = {
    kind: 'diff',
    iteration,
    submission,
    against,
    origin,
    document: 'Reading…',
    cursor: 0,
    scroll: 0,
  };
  cockpit.set({ view: waiting, search: null });
  const document = await readDocument(cockpit, waiting, at).catch(errorMessage);
  const { view } = cockpit.ui;
  if (
    view?.kind !== 'diff' ||
    view.iteration !== iteration ||
    view.submission !== submission ||
    view.against !== against
  )
    return;
  const cursor = typeof document === 'string' || !at ? 0 : Math.max(0, lineOf(document, at));
  try {
    reveal(cockpit, { ...view, document, cursor });
  } catch (error) {
    // Nobody awaits this, and a fault in a screen must not end the run.
    cockpit.set({ view: { ...view, document: errorMessage(error) } });
  }
}

/** The latest work that there is a diff of, up to an iteration. */
export function diffSubjectOf(state: RunState, iteration: number): DiffSubject | null {
  if (state.iterations[iteration - 1]?.candidate) return { iteration, submission: null, against: null };
  const submission = [...state.submissions.values()].findLast((each) => each.iteration <= iteration);
  return submission ? { iteration: submission.iteration, submission: submission.key, against: null } : null;
}

async function readDocument(
  { state, archive }: Cockpit,
  subject: DiffSubject,
  at?: Citation,
): Promise<DiffDocument> {
  const submission = state.submissions.get(subject.submission ?? '');
  const work = submission ?? state.iterations[subject.iteration - 1]?.candidate;
  const base =
    subject.against === null ? (work?.base ?? state.base) : state.iterations[subject.against - 1]?.candidate;
  if (!work || !base) throw new Error('That iteration has no candidate.');

  const [patch, { highlight }] = await Promise.all([
    archive.diff(base.tree, work.tree),
    import('../diff/highlight.ts'),
  ]);
  const files = parsePatch(patch);
  const raised = findingsOn(state, subject);
  const cited = [
    ...raised.flatMap(({ finding }) => (finding.unverified ? [] : finding)),
    ...(at ? [at] : []),
  ];
  await addCitedLines(files, cited, (path) => archive.file(work.tree, path));
  return makeDocument(files, raised, highlight);
}

function findingsOn(state: RunState, { iteration, submission }: DiffSubject): Raised[] {
  const record = state.iterations[iteration - 1];
  if (submission === null) return record ? raisedIn(record) : [];
  return state.turns
    .filter((turn) => turn.submission === submission)
    .flatMap(({ role, review }) => review?.findings.map((finding) => ({ role, finding })) ?? []);
}
