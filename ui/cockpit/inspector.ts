import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Citation } from '../../src/engine/vocabulary.ts';
import { gateResult, nameOf, vote } from '../../src/reports/facts.ts';
import { type MenuItem, menu } from '../dialogs/dialog.ts';
import { PARTS, turnOf, turnsIn } from '../screens/views/inspector.ts';
import type { DiffView, InspectorView } from '../store.ts';
import type { Cockpit } from './cockpit.ts';
import { diffSubjectOf, openDiff } from './diffs.ts';
import { chosenFinding, counterpart, inspecting, objectorIn, raisedAtCursor } from './inspection.ts';
import { reveal } from './reading/view.ts';

type Inspection = InspectorView | DiffView;

/** One step further in: from the overview to the objector, from a finding to its line, and from there back. */
export function follow(cockpit: Cockpit, view: Inspection): void {
  const { state } = cockpit;
  if (view.kind === 'diff') {
    const id = raisedAtCursor(view)?.finding.id;
    const { role } = raisedAtCursor(view) ?? {};
    const turn = state.turns.findLast(
      (each) =>
        each.role === role &&
        each.iteration === view.iteration &&
        each.review?.findings.some((finding) => finding.id === id),
    );
    const finding = turn?.review?.findings.findIndex((each) => each.id === id) ?? 0;
    if (turn)
      reveal(cockpit, { ...inspecting(state, { iteration: turn.iteration, turn: turn.number }), finding });
    else cockpit.refuse('No finding is at this line.');
    return;
  }
  const objector = view.turn === null && !view.beside ? objectorIn(state, view.iteration) : undefined;
  if (objector) reveal(cockpit, inspecting(state, { iteration: view.iteration, turn: objector.number }));
  else showDiffOf(cockpit, view);
}

/** The diff of what the inspector shows, at the chosen finding. */
export function showDiffOf(cockpit: Cockpit, view: InspectorView): void {
  const { state } = cockpit;
  const { iteration, beside } = view;
  const submission = turnOf(state, view)?.submission;
  const subject = submission ? { iteration, submission, against: null } : diffSubjectOf(state, iteration);
  if (!subject) {
    cockpit.refuse('There is no candidate yet: the author has not finished.');
    return;
  }
  const finding = chosenFinding(state, view);
  const against = beside && beside.iteration !== iteration ? beside.iteration : null;
  openDiff(cockpit, { ...subject, against }, { at: finding, origin: view });
  if (finding?.unverified) cockpit.refuse(`That place is not in the work: ${finding.unverified}.`);
  else if (finding && finding.file === undefined) cockpit.say('That finding cites no file.');
}

export function stepIteration(cockpit: Cockpit, view: Inspection, step: 1 | -1): void {
  const { state } = cockpit;
  const records = state.iterations.filter(({ candidate }) => candidate || view.kind === 'verdicts');
  const isBeyond = ({ number }: { number: number }): boolean => (number - view.iteration) * step > 0;
  const target = step === 1 ? records.find(isBeyond) : records.findLast(isBeyond);
  if (!target) {
    cockpit.refuse(`There is no ${step === 1 ? 'later' : 'earlier'} iteration.`);
  } else if (view.kind === 'diff') {
    openDiff(
      cockpit,
      {
        iteration: target.number,
        submission: null,
        against: view.against === target.number ? null : view.against,
      },
      { at: { file: placeAtCursor(view)?.file } },
    );
  } else {
    reveal(cockpit, {
      ...inspecting(state, counterpart(state, view, target.number)),
      part: view.part,
      beside: view.beside,
    });
  }
}

export function stepFinding(cockpit: Cockpit, view: Inspection, step: 1 | -1): void {
  if (view.kind === 'verdicts') {
    const count = turnOf(cockpit.state, view)?.review?.findings.length ?? 0;
    if (count === 0) cockpit.refuse('This page has no finding to choose.');
    else reveal(cockpit, { ...view, part: 'reasoning', finding: (view.finding + step + count) % count });
    return;
  }
  const lines = typeof view.document === 'string' ? [] : view.document.findingLines;
  const next =
    step === 1 ? lines.find((line) => line > view.cursor) : lines.findLast((line) => line < view.cursor);
  const cursor = next ?? lines.at(step === 1 ? 0 : -1);
  if (cursor === undefined) cockpit.refuse('No finding cites this diff.');
  else reveal(cockpit, { ...view, cursor });
}

export function nextPart(cockpit: Cockpit, view: InspectorView): void {
  const part = PARTS[(PARTS.indexOf(view.part) + 1) % PARTS.length] ?? 'reasoning';
  cockpit.set({ view: { ...view, part, beside: null, scroll: 0 }, search: null });
}

export function openComparison(cockpit: Cockpit, view: Inspection): void {
  const { state } = cockpit;
  const others = state.iterations
    .filter(({ number, candidate }) => number !== view.iteration && candidate)
    .reverse();
  const iterations = others.map(
    (record): MenuItem => ({
      label: `${nameOf(record)}${record.gate ? `, ${gateResult(record.gate)}` : ''}`,
      choose() {
        if (view.kind === 'diff')
          openDiff(cockpit, { ...view, against: record.number }, { origin: view.origin });
        else cockpit.set({ view: { ...view, beside: counterpart(state, view, record.number), scroll: 0 } });
      },
    }),
  );
  const items =
    view.kind === 'diff'
      ? [...iterations, ...againstBase(cockpit, view)]
      : [...otherJudges(cockpit, view), ...iterations];
  if (items.length === 0) cockpit.refuse('There is nothing to compare it with yet.');
  else cockpit.set({ dialog: menu('Compare with', items) });
}

export function openInEditor(cockpit: Cockpit, view: Inspection): void {
  const { state, archive, terminal } = cockpit;
  const turn = view.kind === 'verdicts' ? turnOf(state, view) : undefined;
  const finding = chosenFinding(state, view);
  const place = view.kind === 'diff' ? placeAtCursor(view) : finding?.unverified ? undefined : finding;
  const record =
    turn && view.kind === 'verdicts' && archive.pathOf(turn, view.part === 'brief' ? 'brief' : 'result');
  const path = place?.file === undefined ? record : join(state.plan.repository.root, place.file);
  if (!path) cockpit.refuse('Choose a turn, a finding or a line first.');
  else if (existsSync(path)) terminal.edit(path, place?.line ?? null);
  else cockpit.refuse(`${path} is not there.`);
}

function otherJudges(cockpit: Cockpit, view: InspectorView): MenuItem[] {
  if (view.turn === null) return [];
  return turnsIn(cockpit.state, view.iteration).flatMap(({ number, role, review }) => {
    if (!review || number === view.turn) return [];
    const beside = { iteration: view.iteration, turn: number };
    return {
      label: `${role} ${vote(review)}`,
      choose: () => cockpit.set({ view: { ...view, beside, scroll: 0 } }),
    };
  });
}

function againstBase(cockpit: Cockpit, view: DiffView): MenuItem[] {
  const choose = (): unknown => openDiff(cockpit, { ...view, against: null }, { origin: view.origin });
  return view.against === null ? [] : [{ label: 'where the work began', choose }];
}

function placeAtCursor({ document, cursor }: DiffView): Citation | undefined {
  const line = typeof document === 'string' ? undefined : document.lines[cursor];
  if (line?.kind === 'finding') return { file: line.file.path, line: line.finding.line };
  return (
    line && { file: line.file.path, line: line.kind === 'code' ? Math.max(1, line.code.number) : undefined }
  );
}
