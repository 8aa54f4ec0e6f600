import type { ListedRun } from '../commands/list.ts';
import { runRow } from '../commands/list.ts';
import { type Menu, type MenuItem, menu, pressInDialog, prompt } from '../dialogs/dialog.ts';
import { menuLines } from '../dialogs/lines.ts';
import { tone } from '../style/tone.ts';
import { wrap } from '../style/width.ts';
import { columns } from '../text/columns.ts';
import { type PageControls, showPage } from './page.tsx';

export type HomeChoice =
  { kind: 'demo' } | { kind: 'new'; task: string } | { kind: 'attach' | 'resume'; id: string };

const INTRO = 'One agent does the work, others judge it, and you watch each in its own pane.';

/** Null when the user leaves. `obstacle` says why no run can start in this folder. */
export function chooseAtHome(runs: ListedRun[], obstacle: string | undefined): Promise<HomeChoice | null> {
  return showPage<HomeChoice | null>((controls) => {
    const isNewcomer = runs.length === 0 || obstacle !== undefined;
    let choices: Menu = menu(
      '',
      [...starters(controls, obstacle), ...runItems(runs, controls)],
      '',
      isNewcomer ? 0 : 1,
    );
    return {
      lines({ cols, rows }) {
        const heading = [tone.strong('enbanc'), '', ...wrap(INTRO, cols), ''];
        const items = menuLines(choices, cols, Math.max(1, rows - heading.length - 1));
        return [
          ...heading,
          ...items,
          ...(runs.length === 0 ? ['', tone.faint('This project has no run yet.')] : []),
        ];
      },
      hints: [
        { key: '↑↓', label: 'move' },
        { key: '⏎', label: 'choose' },
        { key: 'q', label: 'leave' },
      ],
      press(key) {
        const { next, action } = pressInDialog(choices, key);
        if (action) action();
        else if (key.name === 'q' || next?.kind !== 'menu') controls.finish(null);
        else choices = next;
      },
    };
  });
}

function starters({ finish, open }: PageControls<HomeChoice>, obstacle: string | undefined): MenuItem[] {
  const askTask = (): void =>
    open(prompt('New run', 'What should the agents do?', (task) => finish({ kind: 'new', task })));
  return [
    {
      key: 'd',
      label: 'Watch the demo: under a minute, no account needed',
      choose: () => finish({ kind: 'demo' }),
    },
    { key: 'n', label: 'Start a new run here', disabled: obstacle, choose: askTask },
  ];
}

function runItems(runs: ListedRun[], { finish }: PageControls<HomeChoice>): MenuItem[] {
  const labels = columns(runs.map(runRow));
  return runs.map((run, index) => {
    const label = labels[index] ?? '';
    if ('damage' in run) return { label: run.records.id, disabled: 'its journal is damaged', choose() {} };
    const kind = run.vitals || run.state.outcome ? 'attach' : 'resume';
    return { label, choose: () => finish({ kind, id: run.records.id }) };
  });
}
