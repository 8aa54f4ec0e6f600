import { waitingGate } from '../../src/engine/queries.ts';
import { rolesInDialog } from '../../src/engine/status.ts';
import type { Outcome } from '../../src/engine/vocabulary.ts';
import type { Cockpit } from '../cockpit/cockpit.ts';
import { dialogHints } from '../dialogs/dialog.ts';
import { bindings } from '../keymap.ts';
import { type Hint, hintLine } from '../style/hints.ts';
import { glyph, tone } from '../style/tone.ts';
import { oneLine } from '../text/plain.ts';
import { viewHints } from './views/content.ts';

const ENDINGS: Record<Outcome, string> = {
  accepted: 'The gate passed.',
  overridden: 'Accepted by your override.',
  rejected: 'The iterations ran out.',
  stopped: 'Stopped.',
};

/** The one thing most worth saying now. */
export function noticeLine({ state, ui }: Cockpit): string {
  if (ui.typing) {
    const isListening = state.lastTurns.get(ui.focus)?.state === 'running';
    const text = isListening
      ? `Typing into ${ui.focus}: every key goes to it.`
      : `The turn of ${ui.focus} has ended: keys go nowhere.`;
    return ` ${tone.attention(text)}`;
  }
  if (ui.toast) {
    return ` ${ui.toast.isRefusal ? tone.attention(`${glyph.warning} ${oneLine(ui.toast.text)}`) : oneLine(ui.toast.text)}`;
  }
  if (state.outcome) {
    return ` ${ENDINGS[state.outcome]} The work is ${state.plan.worktree ? `on ${state.plan.worktree.branch}` : 'in your folder, uncommitted'}.`;
  }
  const [dialog] = rolesInDialog(ui.vitals);
  if (dialog) {
    return ` ${tone.attention(`${dialog.role} ${oneLine(dialog.reason)}. Choose its pane, and press ⏎ to answer.`)}`;
  }
  const [question] = state.questions;
  if (question) {
    return ui.view?.kind === 'inbox'
      ? ''
      : ` ${tone.attention(`${glyph.working} ${oneLine(question.text)}`)}`;
  }
  const gate = waitingGate(state);
  if (gate) {
    return ` ${tone.attention(`The gate waits for you: p lets it ${gate.decision.passed ? 'pass' : 'block'}, o overrides it, v shows why.`)}`;
  }
  return ` ${tone.faint(oneLine(state.plan.task))}`;
}

export function footerLine(cockpit: Cockpit): string {
  const { size, deaf } = cockpit.ui;
  return deaf ? tone.faint(' One moment…') : hintLine(hints(cockpit), size.cols);
}

function hints(cockpit: Cockpit): Hint[] {
  const { typing, dialog, view } = cockpit.ui;
  if (typing) return [{ key: 'Ctrl+]', label: 'stop typing' }];
  if (dialog) return dialogHints(dialog);
  const usable = bindings.filter(
    ({ group, disabled }) => !disabled?.(cockpit) && !(view && group === 'Panes'),
  );
  const general = usable.flatMap(({ shown, footer }) => {
    if (!footer) return [];
    return {
      key: shown,
      label: typeof footer.label === 'string' ? footer.label : footer.label(cockpit),
      rank: footer.rank,
    };
  });
  if (!view) return general;
  const own = viewHints(cockpit, view).map((hint) => ({ ...hint, rank: 10 }));
  return view.kind === 'inbox'
    ? [...own, ...general.filter(({ key }) => key === 'v' || key === 'd')]
    : [...own, ...general];
}
