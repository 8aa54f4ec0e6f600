import { plain } from '../../../src/reports/plain.ts';
import { edit, type Field } from '../../dialogs/field.ts';
import { fieldLines } from '../../dialogs/lines.ts';
import { keyLabel } from '../../keymap.ts';
import { tone } from '../../style/tone.ts';
import { exactly, wrap } from '../../style/width.ts';
import type { Key } from '../../terminal/keys.ts';
import { showPage } from '../page.tsx';
import { pointer } from './run-lines.ts';

/** What the user has filled in. It outlives the form, so that a refusal costs them no word. */
export interface Draft {
  task: Field;
  protocol: string;
  inWorktree: boolean;
}

export interface ProtocolChoice {
  name: string;
  summary: string;
}

const PARTS = ['task', 'protocol', 'place'] as const;
const LABEL_WIDTH = 10;
/** All but the task's own rows. */
const OTHER_ROWS = 9;

/** Edits the draft in place. Returns whether the user wants to go on with it. */
export function fillInRun(
  draft: Draft,
  protocols: ProtocolChoice[],
  problem: string | null,
): Promise<boolean> {
  let part: (typeof PARTS)[number] = 'task';
  return showPage<boolean>(({ finish }) => ({
    lines({ cols, rows }) {
      const label = (own: typeof part, text: string): string =>
        `${pointer(own === part)} ${exactly(own === part ? tone.strong(text) : text, LABEL_WIDTH)}`;
      const complaint =
        problem === null ? [] : wrap(tone.attention(plain(problem)), cols).slice(0, Math.floor(rows / 3));
      const height = Math.max(1, rows - OTHER_ROWS - complaint.length);
      const text = draft.task.before + draft.task.after;
      const task =
        part === 'task'
          ? fieldLines(draft.task, cols - 2, height, ' ')
          : wrap(text.slice(0, cols * height), cols - 2, '  ').slice(0, height);
      const summary = protocols.find(({ name }) => name === draft.protocol)?.summary ?? '';
      return [
        tone.strong('New run'),
        '',
        `${label('task', 'Task')}${tone.faint('What should the agents do?')}`,
        ...task.map((line) => `  ${line}`),
        '',
        label('protocol', 'Protocol') +
          options(
            protocols.map(({ name }) => name),
            draft.protocol,
          ),
        ' '.repeat(LABEL_WIDTH + 3) + tone.faint(summary),
        label('place', 'Work in') +
          options(['this checkout', 'a worktree'], draft.inWorktree ? 'a worktree' : 'this checkout'),
        '',
        ...complaint,
      ];
    },
    get hints() {
      const own =
        part === 'task'
          ? { key: 'Ctrl+J', label: 'new line' }
          : { key: keyLabel('left') + keyLabel('right'), label: 'change' };
      return [
        { key: keyLabel('enter'), label: 'see the plan', rank: 2 },
        own,
        { key: 'Tab', label: 'next field' },
        { key: 'Esc', label: 'back', rank: 1 },
      ];
    },
    press(key) {
      const step =
        { tab: 1, 'shift+tab': -1 }[key.name] ??
        (part === 'task' ? undefined : { down: 1, up: -1 }[key.name]);
      if (key.name === 'escape' || key.name === 'ctrl+c') finish(false);
      else if (key.raw === '\r') finish(true);
      else if (step) part = PARTS.at((PARTS.indexOf(part) + step) % PARTS.length) ?? part;
      else change(draft, part, protocols, key);
    },
  }));
}

function change(draft: Draft, part: (typeof PARTS)[number], protocols: ProtocolChoice[], key: Key): void {
  const step = { left: -1, right: 1, space: 1 }[key.name];
  if (part === 'task') {
    draft.task = edit(draft.task, key);
  } else if (step && part === 'place') {
    draft.inWorktree = !draft.inWorktree;
  } else if (step) {
    const index = protocols.findIndex(({ name }) => name === draft.protocol);
    draft.protocol = protocols.at((index + step) % protocols.length)?.name ?? draft.protocol;
  }
}

function options(names: string[], chosen: string): string {
  return names
    .map((name) => (name === chosen ? tone.accent(tone.strong(`[${name}]`)) : tone.faint(` ${name} `)))
    .join(' ');
}
