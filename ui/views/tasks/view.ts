import type { RunState } from '../../../src/engine/state/state.ts';
import { onceFinished, onceTaskEnded } from '../../actions/availability.ts';
import { openNoteForTask } from '../../actions/controls.ts';
import { showQuestion } from '../../places/show-question.ts';
import { showTasks, taskInFocus, tasksPlace } from '../../places/tasks.ts';
import { openTask } from '../../state/navigation.ts';
import { getUi } from '../../state/ui.ts';
import type { View } from '../view.ts';
import { chosenTask, Tasks } from './tasks.tsx';

export const tasks: View = {
  id: 'tasks',
  key: 'l',
  givesWay: true,
  title: 'Tasks',
  help: 'In a queue: the list of its tasks, with what became of each',
  Component: Tasks,
  actions: {
    follow: { press: openChosen },
    'open-task': { press: openChosen },
    inbox: {
      when: (run) => questionOfChosen(run) !== undefined,
      press: (run) => showQuestion(questionOfChosen(run) ?? '', { comesBack: true }),
    },
    note: {
      press: (run) => openNoteForTask(chosenTask(run)?.id),
      disabled: (run) => onceFinished(run) ?? onceTaskEnded(run, chosenTask(run)?.id),
    },
  },
  disabled: ({ plan }) => !plan.tasks && 'This run is no queue.',
  open: () => showTasks(taskInFocus()),
  taskAtCursor: (run) => chosenTask(run)?.id ?? null,
  offer: () => ({ label: 'tasks', rank: getUi().task ? 4 : 8.5 }),
  hints: () => [
    ['follow', 'open', 8],
    ['inbox', 'inbox', 8],
    ['pull-request', 'pull request', 7],
    ['verdicts', 'verdicts', 6],
    ['diff', 'diff', 6],
    ['note', 'note', 4],
    ['receipt', 'copy receipt', 3],
    ['search', 'search', 2],
    ['leave', 'leave', 7],
  ],
};

function openChosen(run: RunState): void {
  const task = chosenTask(run)?.id;
  if (task === undefined) return;
  // The first task of the list may be another one by the time that the operator comes back.
  tasksPlace.set({ task });
  openTask(task);
}

function questionOfChosen(run: RunState): string | undefined {
  const id = chosenTask(run)?.id;
  return run.questions.find(({ task }) => task === id)?.id;
}
