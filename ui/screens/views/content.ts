import type { Cockpit } from '../../cockpit/cockpit.ts';
import { bodySize } from '../../cockpit/layout.ts';
import type { View } from '../../store.ts';
import { diffList, diffPage } from './diff.ts';
import { helpPage } from './help.ts';
import { inboxPage } from './inbox.ts';
import { inspectorList, inspectorPage } from './inspector.ts';
import type { ListItem, ViewPage } from './page.ts';
import { reportsPage } from './reports.ts';

/** On a narrower screen, a line above the page stands in for the list. */
const NARROWEST_WITH_LIST = 110;
const LIST_WIDTHS = { least: 28, most: 44 };

export interface ViewContent extends ViewPage {
  list: ListItem[];
  /** 0 where the list has no room. */
  listWidth: number;
  width: number;
  /** How many rows fit, and the first of them. */
  room: number;
  first: number;
}

export function viewContent(cockpit: Cockpit, view: View): ViewContent {
  const { cols, rows } = bodySize(cockpit.ui.size);
  const list = listOf(cockpit, view);
  const { listWidth, width } = columnsOf(cols, list.length > 0);
  const page = pageOf(cockpit, view, width, rows - 2);
  const listRows = list.length > 0 && listWidth === 0 ? 1 : 0;
  const room = Math.max(0, rows - 2 - listRows - (page.above?.length ?? 0) - (page.below?.length ?? 0));
  const first = Math.max(0, Math.min(view.scroll, page.rows.length - room));
  return { ...page, list, listWidth, width, room, first };
}

/** The first of a list's items that is shown, so that the chosen one is in the middle. */
export function firstListed(list: ListItem[], height: number): number {
  const chosen = list.findIndex(({ isChosen }) => isChosen);
  return Math.max(0, Math.min(chosen - Math.floor(height / 2), list.length - height));
}

function columnsOf(cols: number, hasList: boolean): { listWidth: number; width: number } {
  if (!hasList || cols < NARROWEST_WITH_LIST) return { listWidth: 0, width: cols - 4 };
  const listWidth = Math.min(LIST_WIDTHS.most, Math.max(LIST_WIDTHS.least, Math.floor(cols / 5)));
  return { listWidth, width: cols - listWidth - 7 };
}

function listOf({ state, vitals }: Cockpit, view: View): ListItem[] {
  if (view.kind === 'verdicts') return inspectorList(state, view, vitals);
  return view.kind === 'diff' ? diffList(view) : [];
}

function pageOf(cockpit: Cockpit, view: View, width: number, height: number): ViewPage {
  switch (view.kind) {
    case 'help':
      return helpPage(cockpit, width);
    case 'reports':
      return reportsPage(cockpit.state, width);
    case 'verdicts':
      return inspectorPage(cockpit, view, width);
    case 'diff':
      return diffPage(cockpit.state, view, width);
    case 'inbox':
      return inboxPage(cockpit, view, width, height);
  }
}
