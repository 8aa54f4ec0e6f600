import type { Cockpit } from '../../cockpit/cockpit.ts';
import { bodySize } from '../../cockpit/layout.ts';
import type { View } from '../../store.ts';
import type { Hint } from '../../style/hints.ts';
import { diffPage } from './diff.ts';
import { helpPage } from './help.ts';
import { inboxPage } from './inbox.ts';
import { reportsPage } from './reports.ts';
import { verdictsPage } from './verdicts.ts';

export interface ViewPage {
  title: string;
  /** The part that scrolls. */
  lines: string[];
  /** Applied to the lines on screen only, for a page too long to style whole. */
  style?(line: string): string;
  /** Stays at the bottom. */
  pinned?: string[];
}

/** A view's page, and how many of its lines fit. */
export function viewContent(cockpit: Cockpit, view: View): ViewPage & { room: number } {
  const { cols, rows } = bodySize(cockpit.ui.size);
  const page = pageOf(cockpit, view, cols - 4, rows - 2);
  return { ...page, room: Math.max(0, rows - 2 - (page.pinned?.length ?? 0)) };
}

export function viewHints({ state }: Cockpit, view: View): Hint[] {
  const back = { key: 'Esc', label: 'back' };
  if (view.kind === 'inbox') {
    const others = state.questions.length > 1 ? [{ key: '←→', label: 'other questions' }] : [];
    return [{ key: '↑↓ 1-9', label: 'select' }, { key: '⏎', label: 'answer' }, ...others, back];
  }
  const others =
    'iteration' in view && state.iterations.length > 1 ? [{ key: '←→', label: 'iteration' }] : [];
  return [{ key: '↑↓', label: 'scroll' }, ...others, back];
}

function pageOf(cockpit: Cockpit, view: View, width: number, height: number): ViewPage {
  switch (view.kind) {
    case 'help':
      return helpPage(width);
    case 'reports':
      return reportsPage(cockpit.state, width);
    case 'verdicts':
      return verdictsPage(cockpit.state, view.iteration, width);
    case 'diff':
      return diffPage(cockpit.state, view.iteration, view.lines);
    case 'inbox':
      return inboxPage(cockpit, view, width, height);
  }
}
