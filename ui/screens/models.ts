import { errorMessage } from '../../src/base/errors.ts';
import type { Assignments } from '../../src/config/editing/assignments.ts';
import type { Player } from '../../src/engine/vocabulary.ts';
import type { Lineup } from '../../src/host/launch/lineup.ts';
import { columns } from '../../src/reports/columns.ts';
import { oneLine, plain } from '../../src/reports/plain.ts';
import { type Dialog, type Menu, type MenuItem, menu, pressInDialog, prompt } from '../dialogs/dialog.ts';
import { menuLines } from '../dialogs/lines.ts';
import { glyph, mark, tone } from '../style/tone.ts';
import { wrap } from '../style/width.ts';
import { showPage } from './page.tsx';

/** One choice on its way through the dialogs. */
interface Choice {
  title: string;
  /** Who plays now. Null when the roles in question differ. */
  current: Player | null;
  open(dialog: Dialog): void;
  settle(player: Player): void;
}

const INTRO = 'Choose a role to change its agent and model. Each choice is saved at once.';
/** Where a menu's labels start. */
const LABEL_INDENT = ' '.repeat(5);

/** Lets the user recast the roles until they leave. `assign` saves a choice, or throws why not. */
export function chooseModels(first: Lineup, assign: (chosen: Assignments) => Lineup): Promise<void> {
  let lineup = first;
  let selected = 0;
  let outcome: { isSaved: boolean; text: string } | null = null;

  const save = (role: string, player: Player): void => {
    try {
      lineup = assign(new Map([[role, player]]));
      outcome = { isSaved: true, text: `Saved in ${lineup.path}` };
    } catch (error) {
      outcome = { isSaved: false, text: errorMessage(error) };
    }
  };

  return showPage<void>(({ finish, open }) => {
    const ask = (role: string, title: string, current: Player | null): void => {
      outcome = null;
      open(agentMenu(lineup, { title, current, open, settle: (player) => save(role, player) }));
    };
    const choices = (): Menu => menu('', roleItems(lineup, ask), '', selected);
    return {
      lines({ cols, rows }) {
        const head = heading(lineup, cols);
        const foot = [
          '',
          ...(outcome ? wrap(plain(outcome.text), cols, `${mark(outcome.isSaved)} `) : []),
          ...lineup.warnings.flatMap((text) => wrap(plain(text), cols, `${tone.attention(glyph.warning)} `)),
        ];
        return [
          ...head,
          ...menuLines(choices(), cols, Math.max(3, rows - head.length - foot.length)),
          ...foot,
        ];
      },
      hints: [
        { key: '↑↓', label: 'move' },
        { key: '⏎', label: 'change', rank: 1 },
        { key: 'q', label: 'leave', rank: 1 },
      ],
      press(key) {
        const { next, action } = pressInDialog(choices(), key);
        if (action) action();
        else if (key.name === 'q' || next?.kind !== 'menu') finish();
        else selected = next.selected;
      },
    };
  });
}

function heading(lineup: Lineup, width: number): string[] {
  const title = `${tone.strong('enbanc')} · ${lineup.protocol} · models`;
  return [title, '', ...wrap(INTRO, width), '', tone.faint(LABEL_INDENT + table(lineup)[0])];
}

function table({ roles }: Lineup): string[] {
  const rows = roles.map(({ role, agent, model, provider }) =>
    [role, agent, model ?? '(its default)', provider ?? 'unknown'].map((cell) => oneLine(cell)),
  );
  return columns([['role', 'agent', 'model', 'code goes to'], ...rows]);
}

function roleItems(
  lineup: Lineup,
  ask: (role: string, title: string, current: Player | null) => void,
): MenuItem[] {
  const { roles, agents } = lineup;
  const [, ...labels] = table(lineup);
  const disabled = agents.length === 0 ? 'no agent' : undefined;
  const shared = roles.find((one) =>
    roles.every(({ agent, model }) => agent === one.agent && model === one.model),
  );
  return [
    ...roles.map((cast, index) => ({
      label: labels[index] ?? '',
      disabled,
      choose: () => ask(cast.role, cast.role, cast),
    })),
    {
      key: 'a',
      label: 'One for all roles…',
      disabled,
      choose: () => ask('default', 'all roles', shared ?? null),
    },
  ];
}

function agentMenu({ agents }: Lineup, choice: Choice): Menu {
  const current = agents.findIndex(({ name }) => name === choice.current?.agent);
  const items = agents.map(({ name, models }, index) => ({
    label: labelled(name, index === current),
    choose: () => choice.open(modelMenu(name, models, choice)),
  }));
  return menu(`Agent for ${choice.title}`, items, '', Math.max(0, current));
}

/** The current model comes first, so that Enter keeps it. */
function modelMenu(agent: string, aliases: string[], { title, current, open, settle }: Choice): Menu {
  const inUse = current?.agent === agent ? [current.model] : [];
  const items = [...new Set([...inUse, null, ...aliases])].map((model) => ({
    label: labelled(model ?? 'Its default', inUse.includes(model)),
    choose: () => settle({ agent, model }),
  }));
  const heading = `Model of ${agent} for ${title}`;
  const typed = prompt(heading, `The name as ${agent} takes it.`, (model) =>
    settle({ agent, model: oneLine(model) }),
  );
  return menu(heading, [...items, { key: 't', label: 'Type a name…', choose: () => open(typed) }]);
}

function labelled(name: string, isCurrent: boolean): string {
  return isCurrent ? `${name} (current)` : name;
}
