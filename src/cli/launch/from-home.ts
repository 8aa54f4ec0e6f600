import { dialogHints, menu, pressInDialog } from '../../../ui/dialogs/dialog.ts';
import { menuLines } from '../../../ui/dialogs/lines.ts';
import { type Draft, fillInRun } from '../../../ui/screens/home/form.ts';
import { showPage } from '../../../ui/screens/page.tsx';
import { tone } from '../../../ui/style/tone.ts';
import { builtIns } from '../../api/built-in.ts';
import { listProtocols } from '../../api/catalog.ts';
import { errorMessage, UsageError } from '../../base/errors.ts';
import { configuredProtocol, planRun, requireRepository } from '../../host/launch/planning.ts';
import { demo } from '../commands/demo.ts';
import { requestFrom, start } from './start.ts';

/** The ways to start a run from home. Each returns when the user has left the run, or backed out. */
export type Starters = Record<'new' | 'demo', () => Promise<void>>;

export async function loadStarters(): Promise<Starters> {
  // A config that cannot be read is reported in the form, when the run is planned.
  const protocol = await configuredProtocol(process.cwd()).catch(() => builtIns[0].name);
  const draft = { task: { before: '', after: '' }, protocol, inWorktree: false };
  return { new: () => runFromForm(draft), demo: demoFromHome };
}

/** The form, then the launch screen, then the run. */
async function runFromForm(draft: Draft): Promise<void> {
  const cwd = process.cwd();
  let problem: string | null = null;
  const { root } = await requireRepository(cwd).catch(() => ({ root: cwd }));
  while (await fillInRun(draft, listProtocols(root), problem)) {
    const flags = { protocol: draft.protocol, worktree: draft.inWorktree };
    const task = (draft.task.before + draft.task.after).trim();
    let isAbandoned = false;
    problem = null;
    try {
      await start(await planRun({ ...requestFrom(flags), task, cwd }), flags, {
        onAbandon() {
          isAbandoned = true;
        },
      });
      if (isAbandoned) continue;
      draft.task = { before: '', after: '' };
      return;
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      problem = errorMessage(error);
    }
  }
}

async function demoFromHome(): Promise<void> {
  const protocol = await showPage<string | null>(({ finish }) => {
    const items = builtIns.map(({ name, summary }) => ({
      label: `${name.padEnd(9)} ${summary}`,
      choose: () => finish(name),
    }));
    let choices = menu('', items);
    return {
      lines: ({ cols, rows }) => [tone.strong('Which protocol?'), '', ...menuLines(choices, cols, rows - 2)],
      hints: dialogHints(choices),
      press(key) {
        const { next, action } = pressInDialog(choices, key);
        if (action) action();
        else if (next?.kind === 'menu' && key.name !== 'q') choices = next;
        else finish(null);
      },
    };
  });
  if (protocol !== null) await demo(protocol, {});
}
