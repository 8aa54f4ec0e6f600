import { citeFinding } from '../../../src/engine/findings/ledger.ts';
import type { RunState } from '../../../src/engine/state/state.ts';
import type { RecordedFinding } from '../../../src/engine/vocabulary.ts';
import { vote } from '../../../src/reports/facts.ts';
import { whyNoRewind, whyNoWaiver } from '../../actions/availability.ts';
import {
  comparisonMenu,
  openInEditor,
  otherIterations,
  rewindTo,
  stepIteration,
} from '../../actions/inspecting.ts';
import { choosePane } from '../../actions/panes.ts';
import { askToWaive } from '../../actions/second-thoughts.ts';
import { latestWork, NO_CANDIDATE, showDiff, whyNoDiff } from '../../places/show-diff.ts';
import { type Entry, showVerdicts, turnOf, verdictsPlace } from '../../places/show-verdicts.ts';
import { lastTurnIn, objectorIn, shownIteration, turnsIn } from '../../places/turns.ts';
import { openMenu } from '../../state/dialog.ts';
import { getArchive } from '../../state/run.ts';
import { copy } from '../../state/terminal.ts';
import { refuse, say } from '../../state/toast.ts';
import { getUi, setUi } from '../../state/ui.ts';
import type { View } from '../view.ts';
import { PARTS, Verdicts } from './verdicts.tsx';

const place = verdictsPlace.get;

/** The inspector: what each role made of an iteration. */
export const verdicts: View = {
  id: 'verdicts',
  key: 'v',
  title: 'Verdicts',
  help: 'Verdicts: the inspector, at the judge in focus or the one who objects',
  Component: Verdicts,
  showsOneTask: true,
  actions: {
    follow: { press: follow },
    diff: { press: showDiffOfPlace, disabled: whyNoDiff },
    pane: { press: (run, key) => choosePane(run, key, (role) => showRole(run, role)) },
    earlier: { press: (run) => showNeighbour(run, -1) },
    later: { press: (run) => showNeighbour(run, 1) },
    'next-finding': { press: (run) => stepFinding(run, 1) },
    'previous-finding': { press: (run) => stepFinding(run, -1) },
    part: {
      press: showNextPart,
      disabled: () => place().turn === null && 'Choose a turn in the inspector first.',
    },
    compare: { press: openComparison },
    edit: { press: edit },
    waive: {
      when: (run) => chosenFinding(run) !== undefined,
      press: (run) => askToWaive(chosenFinding(run) as RecordedFinding),
      disabled: whyNoWaiver,
    },
    rewind: { press: (run) => rewindTo(run, place().iteration), disabled: whyNoRewind },
    copy: { when: (run) => chosenText(run) !== undefined, press: (run) => copy(chosenText(run)?.() ?? '') },
    back: {
      when: () => place().beside !== null && !getUi().search,
      press: () => verdictsPlace.set({ beside: null }),
    },
  },
  disabled: ({ turns, warnings }) => turns.length + warnings.length === 0 && 'No turn has begun yet.',
  open: (run) => showVerdicts(entryOfInterest(run)),
  isGone: ({ iterations, turns }) =>
    [place(), place().beside ?? place()].some(
      ({ iteration, turn }) => iteration > iterations.length || (turn ?? 0) > (turns.at(-1)?.number ?? 0),
    ),
  hints(run) {
    const hasFinding = chosenFinding(run) !== undefined;
    return [
      hasFinding && ['follow', 'its line', 8],
      hasFinding ? ['waive', 'waive', 5] : ['diff', 'diff', 6],
      ['next', 'turn', 7],
      ['part', place().part === 'reasoning' ? 'brief' : 'more', 6],
      run.iterations.length > 1 && [['earlier', 'later'], 'iteration', 5],
      ['compare', 'compare', 3],
      ['edit', 'edit', 3],
      ['search', 'search', 2],
      ['copy', 'copy', 1],
      ['rewind', 'rewind', 0],
      ['override', 'override', 0],
    ];
  },
};

/** What is most worth reading: the role that the operator chose, else the judge who objects, else the whole. */
function entryOfInterest(run: RunState): Entry {
  const { pinned, focus } = getUi();
  const iteration = shownIteration(run)?.number ?? 0;
  const chosen = pinned ? (lastTurnIn(run, iteration, focus) ?? run.lastTurns.get(focus)) : undefined;
  const turn = chosen ?? objectorIn(run, iteration);
  return { iteration: turn?.iteration ?? iteration, turn: turn?.number ?? null };
}

function chosenFinding(run: RunState): RecordedFinding | undefined {
  const { part, beside, finding } = place();
  return part === 'reasoning' && !beside ? turnOf(run, place())?.review?.findings[finding] : undefined;
}

/** What a copy takes, where that is not the page. It is read only when it is wanted. */
function chosenText(run: RunState): (() => string) | undefined {
  const [finding, turn, { part }] = [chosenFinding(run), turnOf(run, place()), place()];
  if (finding) return () => citeFinding(finding);
  return turn && part !== 'reasoning' ? () => getArchive().turnPart(turn, part) ?? '' : undefined;
}

/** One step further in: from the overview to the objector, and from a finding to its line. */
function follow(run: RunState): void {
  const { iteration, turn, beside } = place();
  const objector = turn === null && !beside ? objectorIn(run, iteration) : undefined;
  if (objector) showVerdicts({ iteration, turn: objector.number });
  else showDiffOfPlace(run);
}

function showDiffOfPlace(run: RunState): void {
  const { iteration, beside } = place();
  const submission = turnOf(run, place())?.submission;
  const work = submission ? { iteration, submission } : latestWork(run, iteration);
  if (!work) {
    refuse(NO_CANDIDATE);
    return;
  }
  const at = chosenFinding(run);
  const against = beside && beside.iteration !== iteration ? beside.iteration : null;
  showDiff({ ...work, against, at }, { comesBack: true });
  if (at?.unverified) refuse(`That place is not in the work: ${at.unverified}.`);
  else if (at && at.file === undefined) say('That finding cites no file.');
}

function showRole(run: RunState, role: string): void {
  const { iteration } = place();
  const turn = lastTurnIn(run, iteration, role);
  if (turn) showVerdicts({ iteration, turn: turn.number });
  else refuse(`${role} had no turn in iteration ${iteration}.`);
}

function showNeighbour(run: RunState, step: 1 | -1): void {
  const { iteration, part, beside } = place();
  stepIteration(run.iterations, iteration, step, (target) =>
    showVerdicts({ ...counterpart(run, target), part, beside }),
  );
}

/** The same role in another iteration, or that iteration as a whole. */
function counterpart(run: RunState, iteration: number): Entry {
  const role = turnOf(run, place())?.role;
  return { iteration, turn: (role && lastTurnIn(run, iteration, role)?.number) || null };
}

function stepFinding(run: RunState, step: 1 | -1): void {
  const count = turnOf(run, place())?.review?.findings.length ?? 0;
  if (count === 0) refuse('This page has no finding to choose.');
  else verdictsPlace.set({ part: 'reasoning', finding: (place().finding + step + count) % count });
}

function showNextPart(): void {
  verdictsPlace.set({ part: PARTS[(PARTS.indexOf(place().part) + 1) % PARTS.length], beside: null });
  setUi({ scroll: 0, search: null });
}

function openComparison(): void {
  const { iteration, turn } = place();
  const setBeside = (beside: Entry): void => {
    verdictsPlace.set({ beside });
    setUi({ scroll: 0 });
  };
  openMenu((run) => {
    const judges = turnsIn(run, iteration).flatMap(({ number, role, review }) =>
      review && turn !== null && number !== turn
        ? { label: `${role} ${vote(review)}`, choose: () => setBeside({ iteration, turn: number }) }
        : [],
    );
    return comparisonMenu([
      ...judges,
      ...otherIterations(run, iteration, (other) => setBeside(counterpart(run, other))),
    ]);
  });
}

function edit(run: RunState): void {
  const [turn, finding] = [turnOf(run, place()), chosenFinding(run)];
  const record = turn && getArchive().pathOf(turn, place().part === 'brief' ? 'brief' : 'result');
  openInEditor(run, finding?.unverified ? undefined : finding, record);
}
