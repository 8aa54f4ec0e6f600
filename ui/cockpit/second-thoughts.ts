import { openFindings } from '../../src/engine/findings/ledger.ts';
import { bestIteration, judgedIterations } from '../../src/engine/queries.ts';
import { menu, prompt } from '../dialogs/dialog.ts';
import { gateResult, place, score } from '../text/facts.ts';
import { oneLine } from '../text/plain.ts';
import type { Cockpit } from './cockpit.ts';

export function openWaive(cockpit: Cockpit): void {
  const items = openFindings(cockpit.state).map(({ finding }) => {
    const { id } = finding;
    const label = [place(finding), oneLine(finding.text)].filter(Boolean).join(' ');
    const waive = (reason: string): unknown => cockpit.send({ name: 'waive', id, reason });
    return {
      label,
      choose: () => cockpit.set({ dialog: prompt(`Waive ${id}`, `Why may this stay?\n${label}`, waive) }),
    };
  });
  cockpit.set({
    dialog: menu(
      'Waive',
      items,
      'The finding stops blocking for the rest of the run, and the judges are told.',
    ),
  });
}

/** It asks twice, since it changes files. */
export function openRewind(cockpit: Cockpit): void {
  const judged = judgedIterations(cockpit.state);
  const best = bestIteration(judged);
  const confirm = (iteration: number): void => {
    const rewind = { key: 'u', label: 'Rewind', choose: () => cockpit.send({ name: 'rewind', iteration }) };
    const intro = 'Running turns end, and its files come back. What they replace is kept as a snapshot.';
    cockpit.set({ dialog: menu(`Rewind to iteration ${iteration}`, [rewind], intro) });
  };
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
