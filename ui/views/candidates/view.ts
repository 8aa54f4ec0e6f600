import { runningTurns } from '../../../src/engine/state/queries.ts';
import type { RunState } from '../../../src/engine/state/state.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import { inReplay } from '../../actions/availability.ts';
import {
  checkedRivals,
  chooseNeighbour,
  chosen,
  chosenRival,
  showChosenDiff,
} from '../../places/candidates.ts';
import { standingOf } from '../../scores/rivals.tsx';
import { send } from '../../state/commands.ts';
import { openMenu } from '../../state/dialog.ts';
import { closeView, showView } from '../../state/navigation.ts';
import { refuse } from '../../state/toast.ts';
import type { View } from '../view.ts';
import { Candidates } from './candidates.tsx';

export const candidates: View = {
  id: 'candidates',
  key: 'c',
  givesWay: true,
  title: 'Candidates',
  help: 'With several authors: their diffs side by side',
  Component: Candidates,
  actions: {
    pick: {
      key: 'W',
      help: 'Make the chosen candidate the winner, also when the run has finished',
      press: askToPick,
      disabled: whyNoPick,
    },
    next: { press: (run) => chooseNeighbour(run, 1) },
    previous: { press: (run) => chooseNeighbour(run, -1) },
    later: { press: (run) => chooseNeighbour(run, 1) },
    earlier: { press: (run) => chooseNeighbour(run, -1) },
    pane: { press: chooseByNumber },
    follow: { press: showChosenDiff },
    diff: { press: showChosenDiff },
  },
  disabled: (run) => checkedRivals(run).length === 0 && 'There are no candidates to compare.',
  isGone: (run) => checkedRivals(run).length === 0,
  open() {
    chosen.set({ label: null });
    showView('candidates');
  },
  offer: () => ({ label: 'candidates', rank: 7 }),
  hints: () => [
    [['earlier', 'later'], 'candidate', 8],
    ['pick', 'pick it', 8],
    ['follow', 'its diff', 6],
    ['inbox', 'inbox', 7],
    [['up', 'down'], 'scroll', 5],
    ['search', 'search', 2],
  ],
};

function chooseByNumber(run: RunState, key: string): void {
  const rivals = checkedRivals(run);
  const rival = rivals.find(({ label }) => label === key) ?? (run.pick && rivals[Number(key) - 1]);
  if (rival) chosen.set({ label: rival.label });
  else refuse(`There is no candidate ${key} to show.`);
}

function whyNoPick(run: RunState): string | null {
  const { pick, landings, questions } = run;
  if (!pick) return inReplay() ?? 'The judges have not compared the candidates yet.';
  if (landings.length > 0) return 'The result has been committed. Go back with git.';
  const rival = chosenRival(run);
  const isSettled = rival?.work.key === pick.chosen && !questions.some(({ kind }) => kind === 'pick');
  return (
    inReplay() ?? (isSettled ? `The run has gone on with candidate ${oneLine(rival.label)} already.` : null)
  );
}

/** It asks again, since it changes files. */
function askToPick(now: RunState): void {
  const rival = chosenRival(now);
  if (!rival) return;
  const { label, work } = rival;
  chosen.set({ label });
  openMenu((run) => {
    const question = run.questions.find(({ kind }) => kind === 'pick');
    const isProposed = question && work.key === run.pick?.chosen;
    const choose = async (): Promise<void> => {
      const isTaken = await send(
        isProposed
          ? { name: 'answer', question: question.id, choice: 'continue' }
          : { name: 'pick', candidate: label },
      );
      if (isTaken) closeView();
    };
    const { sign, words } = standingOf(rival);
    const ending = runningTurns(run).length > 0 ? ' Running turns end.' : '';
    const replaces = question ? '' : `${ending} A snapshot keeps what it replaces.`;
    return (
      whyNoPick(run) ?? {
        title: `Go on with candidate ${oneLine(label)}`,
        intro: `${sign} ${oneLine(words)}\n\nIts work comes into your files, and faces the gate.${replaces}`,
        subject: question ? 'The run waits for your pick.' : 'The run has gone on with another.',
        items: [{ key: 'p', label: 'Pick it', choose }],
      }
    );
  });
}
