import { openFindings } from '../../src/engine/findings/ledger.ts';
import { bestIteration, judgedIterations } from '../../src/engine/state/queries.ts';
import type { RecordedFinding } from '../../src/engine/vocabulary.ts';
import { gateResult, place, score } from '../../src/reports/facts.ts';
import { oneLine } from '../../src/reports/plain.ts';
import { menu, prompt } from '../dialogs/dialog.ts';
import type { Cockpit } from './cockpit.ts';
import { chosenFinding } from './inspection.ts';

/** The finding that is chosen in the inspector or the diff, or else one from a list. */
export function openWaive(cockpit: Cockpit): void {
  const labelOf = (finding: RecordedFinding): string =>
    [place(finding), oneLine(finding.text)].filter(Boolean).join(' ');
  const askReason = (finding: RecordedFinding): void => {
    const { id } = finding;
    const waive = (reason: string): unknown => cockpit.send({ name: 'waive', id, reason });
    if (cockpit.state.waivers.has(id)) cockpit.refuse(`${id} has been waived already.`);
    else cockpit.set({ dialog: prompt(`Waive ${id}`, `Why may this stay?\n${labelOf(finding)}`, waive) });
  };
  const chosen = chosenFinding(cockpit.state, cockpit.ui.view);
  if (chosen) {
    askReason(chosen);
    return;
  }
  const items = openFindings(cockpit.state).map(({ finding }) => ({
    label: labelOf(finding),
    choose: () => askReason(finding),
  }));
  const intro = 'The finding stops blocking for the rest of the run, and the judges are told.';
  cockpit.set({ dialog: menu('Waive', items, intro) });
}

/** To the iteration that is being inspected, or else to one from a list. It asks again, since it changes files. */
export function openRewind(cockpit: Cockpit): void {
  const judged = judgedIterations(cockpit.state);
  const best = bestIteration(judged);
  const confirm = (iteration: number): void => {
    const rewind = { key: 'u', label: 'Rewind', choose: () => cockpit.send({ name: 'rewind', iteration }) };
    const intro = 'Running turns end, and its files come back. What they replace is kept as a snapshot.';
    cockpit.set({ dialog: menu(`Rewind to iteration ${iteration}`, [rewind], intro) });
  };
  const { view } = cockpit.ui;
  const inspected = judged.find(({ number }) => view && 'iteration' in view && number === view.iteration);
  if (inspected) {
    confirm(inspected.number);
    return;
  }
  const items = judged.map((record) => {
    const { number, gate } = record;
    const overall = gate.decision.score === null ? '' : ` ${score(gate.decision.score)}`;
    const label = `Iteration ${number}${overall}${record === best ? ' (best)' : ''}, ${gateResult(gate)}`;
    return { label, choose: () => confirm(number) };
  });
  cockpit.set({
    dialog: menu(
      'Rewind',
      items,
      'Go back to an earlier candidate, and wait at its gate.',
      judged.findIndex(({ number }) => number === best?.number),
    ),
  });
}
