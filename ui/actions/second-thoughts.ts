import { openFindings } from '../../src/engine/findings/ledger.ts';
import { bestIteration, judgedIterations } from '../../src/engine/state/queries.ts';
import type { RecordedFinding } from '../../src/engine/vocabulary.ts';
import { gateResult, place, score } from '../../src/reports/facts.ts';
import { oneLine } from '../../src/reports/plain.ts';
import { send } from '../state/commands.ts';
import { openMenu, openPrompt } from '../state/dialog.ts';
import { onceFinished, whyNoWaiver } from './availability.ts';

export function openWaive(): void {
  openMenu((run) => {
    const items = openFindings(run).map(({ finding }) => ({
      label: labelOf(finding),
      choose: () => askToWaive(finding),
    }));
    if (items.length === 0) return 'No finding is open.';
    const intro = 'The finding stops blocking for the rest of the run, and the judges are told.';
    return whyNoWaiver(run) ?? { title: 'Waive', intro, items };
  });
}

export function askToWaive(finding: RecordedFinding): void {
  const { id } = finding;
  openPrompt((run) => {
    if (run.waivers.has(id)) return `${id} has been waived already.`;
    return (
      whyNoWaiver(run) ?? {
        title: `Waive ${id}`,
        intro: `Why may this stay?\n${labelOf(finding)}`,
        submit: (reason) => send({ name: 'waive', id, reason }),
      }
    );
  });
}

export function openRewind(): void {
  openMenu((run) => {
    const judged = judgedIterations(run);
    const best = bestIteration(judged);
    const items = judged.map((record) => {
      const { number, gate } = record;
      const overall = gate.decision.score === null ? '' : ` ${score(gate.decision.score)}`;
      const label = `Iteration ${number}${overall}${record === best ? ' (best)' : ''}, ${gateResult(gate)}`;
      return { label, choose: () => askToRewind(number) };
    });
    return {
      title: 'Rewind',
      intro: 'Go back to an earlier candidate, and wait at its gate.',
      items,
      selected: judged.findIndex(({ number }) => number === best?.number),
    };
  });
}

/** It asks again, since it changes files. */
export function askToRewind(iteration: number): void {
  openMenu((run) => ({
    title: `Rewind to iteration ${iteration}`,
    intro: 'Running turns end, and its files come back. What they replace is kept as a snapshot.',
    subject: onceFinished(run) ?? `It is in iteration ${run.iteration}.`,
    items: [{ key: 'u', label: 'Rewind', choose: () => send({ name: 'rewind', iteration }) }],
  }));
}

function labelOf(finding: RecordedFinding): string {
  return [place(finding), oneLine(finding.text)].filter(Boolean).join(' ');
}
