import { hasPassed } from '../../../src/engine/state/queries.ts';
import type { RunState } from '../../../src/engine/state/state.ts';
import type { Citation } from '../../../src/engine/vocabulary.ts';
import { whyNoRewind, whyNoWaiver } from '../../actions/availability.ts';
import {
  comparisonMenu,
  openInEditor,
  otherIterations,
  rewindTo,
  stepIteration,
} from '../../actions/inspecting.ts';
import { askToWaive } from '../../actions/second-thoughts.ts';
import type { Raised } from '../../diff/document.ts';
import { textOf } from '../../diff/rows.ts';
import { type Checked, checkedRivals, chooseNeighbour, showChosenDiff } from '../../places/candidates.ts';
import { diffPlace, latestWork, showDiff, whyNoDiff } from '../../places/show-diff.ts';
import { showVerdicts } from '../../places/show-verdicts.ts';
import { shownIteration } from '../../places/turns.ts';
import { openMenu } from '../../state/dialog.ts';
import { leaveView } from '../../state/navigation.ts';
import { copy } from '../../state/terminal.ts';
import { refuse } from '../../state/toast.ts';
import { getUi } from '../../state/ui.ts';
import type { View } from '../view.ts';
import { openComment, whyNoComment } from './comment.ts';
import { Diff } from './diff.tsx';
import { lineAtCursor, raisedAtCursor, reading } from './reading.ts';

const place = diffPlace.get;

export const diff: View = {
  id: 'diff',
  key: 'd',
  title: 'Diff',
  help: 'Diff, with the findings beside their lines',
  Component: Diff,
  showsOneTask: true,
  actions: {
    comment: {
      key: '#',
      help: 'Comment on the line: a blocking finding of your own',
      press: openComment,
      disabled: whyNoComment,
    },
    follow: { press: showJudge },
    verdicts: { press: showInspector },
    earlier: { press: (run) => showNeighbour(run, -1) },
    later: { press: (run) => showNeighbour(run, 1) },
    'next-finding': { press: () => stepFinding(1) },
    'previous-finding': { press: () => stepFinding(-1) },
    part: { press: () => refuse('Choose a turn in the inspector first.') },
    compare: { press: openComparison },
    edit: { press: (run) => openInEditor(run, placeAtCursor()) },
    waive: {
      when: () => raisedAtCursor() !== undefined,
      press: () => askToWaive((raisedAtCursor() as Raised).finding),
      disabled: whyNoWaiver,
    },
    rewind: { press: (run) => rewindTo(run, place().iteration), disabled: whyNoRewind },
    copy: { press: copyLine },
  },
  disabled: whyNoDiff,
  open(run) {
    const work = latestWork(run, shownIteration(run)?.number ?? 0);
    if (work) showDiff(work);
  },
  isGone: ({ iterations, submissions }) =>
    place().submission === null
      ? !iterations[place().iteration - 1]?.candidate
      : !submissions.has(place().submission ?? ''),
  // What has passed should be read before it is committed, also on a narrow screen.
  offer: (run) => ({ label: 'diff', rank: hasPassed(run) ? 7 : 3 }),
  hints: (run) => [
    judgeAtCursor(run) !== undefined && ['follow', 'judge', 8],
    raisedAtCursor() !== undefined && ['waive', 'waive', 5],
    ['comment', 'comment', 7],
    ['next', 'file', 7],
    findingLines().length > 0 && [['previous-finding', 'next-finding'], 'finding', 6],
    shownRival(run)
      ? [['earlier', 'later'], 'candidate', 8]
      : run.iterations.length > 1 && [['earlier', 'later'], 'iteration', 5],
    ['compare', 'compare', 3],
    ['edit', 'edit', 3],
    ['search', 'search', 2],
    ['copy', 'copy', 1],
    ['rewind', 'rewind', 0],
    ['override', 'override', 0],
  ],
};

/** The turn that raised the finding at the cursor, and that finding's place in it. */
function judgeAtCursor({ turns }: RunState): { turn: number; finding: number } | undefined {
  const raised = raisedAtCursor();
  return turns
    .filter(({ role, iteration }) => role === raised?.role && iteration === place().iteration)
    .map(({ number, review }) => ({
      turn: number,
      finding: review?.findings.findIndex(({ id }) => id === raised?.finding.id) ?? -1,
    }))
    .findLast(({ finding }) => finding !== -1);
}

function showJudge(run: RunState): void {
  const judge = judgeAtCursor(run);
  if (judge) showVerdicts({ iteration: place().iteration, ...judge });
  else refuse(raisedAtCursor() ? 'That is a comment of yours.' : 'No finding is at this line.');
}

function showInspector(): void {
  if (getUi().origin?.view === 'verdicts') leaveView();
  else showVerdicts({ iteration: place().iteration, turn: null });
}

function shownRival(run: RunState): Checked | undefined {
  return checkedRivals(run).find(({ work }) => work.key === place().submission);
}

function showNeighbour(run: RunState, step: 1 | -1): void {
  const rival = shownRival(run);
  if (rival) {
    chooseNeighbour(run, step, rival);
    showChosenDiff(run);
  } else showIteration(run, step);
}

function showIteration({ iterations }: RunState, step: 1 | -1): void {
  const { iteration, against } = place();
  const at = { file: lineAtCursor()?.file.path };
  stepIteration(
    iterations.filter(({ candidate }) => candidate),
    iteration,
    step,
    (target) =>
      showDiff(
        { iteration: target, submission: null, against: against === target ? null : against, at },
        { comesBack: false },
      ),
  );
}

function findingLines(): number[] {
  const { document } = reading.get();
  return typeof document === 'string' ? [] : document.findingLines;
}

function stepFinding(step: 1 | -1): void {
  const { cursor } = reading.get();
  const lines = findingLines();
  const next = step === 1 ? lines.find((line) => line > cursor) : lines.findLast((line) => line < cursor);
  const target = next ?? lines.at(step === 1 ? 0 : -1);
  if (target === undefined) refuse('No finding cites this diff.');
  else reading.set({ cursor: target });
}

function openComparison(): void {
  const { iteration, submission, against } = place();
  const compare = (other: number | null): void => showDiff({ iteration, submission, against: other });
  const base = against === null ? [] : [{ label: 'where the work began', choose: () => compare(null) }];
  openMenu((run) => comparisonMenu([...otherIterations(run, iteration, compare), ...base]));
}

function copyLine(): void {
  const line = lineAtCursor();
  copy(line?.kind === 'code' ? line.code.raw : line ? textOf(line) : '');
}

function placeAtCursor(): Citation | undefined {
  const line = lineAtCursor();
  if (line?.kind === 'finding') return { file: line.file.path, line: line.finding.line };
  return (
    line && { file: line.file.path, line: line.kind === 'code' ? Math.max(1, line.code.number) : undefined }
  );
}
