import { inReplay } from '../../actions/availability.ts';
import type { Behaviour } from '../../actions/behaviour.ts';
import { actions } from '../../actions/index.ts';
import type { Action, Scope } from '../../bindings.ts';
import { taskInFocus } from '../../places/tasks.ts';
import { mountedHandler } from '../../state/mounted.ts';
import { closeView, leaveTask, openTask, showView } from '../../state/navigation.ts';
import { getPlayback, getRun, runOf } from '../../state/run.ts';
import { refuse } from '../../state/toast.ts';
import { getUi } from '../../state/ui.ts';
import { viewNamed } from '../../views/index.ts';

const GROUPS_THAT_CHANGE_A_RUN = ['Run', 'After the run'];

/** The action that a key stands for now. */
export function actionFor(key: string): string | undefined {
  const { keymap, search, selection, view } = getUi();
  const narrowestFirst: (Scope | false | null)[] = [
    search && 'search',
    selection && !view && 'selection',
    'inspection',
    view !== null && `view:${view}`,
    getPlayback() && 'replay',
    'all',
  ];
  const scopes = narrowestFirst.filter((scope) => typeof scope === 'string');
  return keymap.actionsFor(key, scopes).find(behaviourOf);
}

/** Does an action, or says why it cannot be done. */
export function perform(action: string, key = ''): void {
  const reason = whyNot(action);
  if (reason) refuse(reason);
  else behaviourOf(action)?.press(getRun(), key);
}

export function whyNot(action: string): string | null {
  const changesRun = GROUPS_THAT_CHANGE_A_RUN.includes(getUi().keymap.bindingOf(action).group);
  return (changesRun && inReplay()) || behaviourOf(action)?.disabled?.(getRun()) || null;
}

/** The open view is asked first, then the components on screen, and then the cockpit. */
function behaviourOf(action: string): Behaviour | undefined {
  const own = viewNamed(getUi().view)?.actions?.[action];
  if (own && (own.when?.(getRun()) ?? true)) return own;
  const press = mountedHandler(action);
  return press ? { press } : (viewToggle(action) ?? actions[action as Action]);
}

/** The key that opens a view also closes it. */
function viewToggle(id: string): Behaviour | undefined {
  const view = viewNamed(id);
  if (view && getUi().view === id) return { press: getUi().task?.isForView ? leaveTask : closeView };
  if (!view) return undefined;
  const { open = () => showView(id), disabled } = view;
  if (!view.showsOneTask || !getRun().plan.tasks) return { press: open, disabled };

  const { taskAtCursor = taskInFocus } = viewNamed(getUi().view) ?? {};
  const task = taskAtCursor(getRun());
  if (task === null)
    return {
      press() {},
      disabled: () => `Choose a task first: ${getUi().keymap.label('tasks')} lists them.`,
    };
  return {
    press() {
      if (task !== getUi().task?.id) openTask(task, { isForView: true });
      open(runOf(task));
    },
    disabled: () => disabled?.(runOf(task)) ?? null,
  };
}
