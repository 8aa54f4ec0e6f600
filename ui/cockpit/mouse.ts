import type { Rect } from '../paint/grid.ts';
import { timelineFraction } from '../screens/timeline.ts';
import { firstListed, viewContent } from '../screens/views/content.ts';
import type { Spot, View } from '../store.ts';
import type { Key, Mouse } from '../terminal/keys.ts';
import { arrangement } from './arrangement.ts';
import type { Cockpit } from './cockpit.ts';
import { BODY_TOP, bodySize, placesOf } from './layout.ts';
import { focusPane } from './panes.ts';
import type { Motion } from './reading/reader.ts';
import { copySelection, scrollPane } from './reading/scrollback.ts';
import { atRow, scrollView } from './reading/view.ts';
import { chooseListed, toggleView } from './views.ts';

const WHEEL: Partial<Record<Mouse['action'], Motion>> = {
  'wheel-up': { rows: -3 },
  'wheel-down': { rows: 3 },
};

/** No click gives a command or answers a question: those take a key. */
export function handleMouse(cockpit: Cockpit, mouse: Mouse): void {
  const { view, size } = cockpit.ui;
  const isOnTimeline = mouse.y === size.rows && (mouse.action === 'press' || mouse.action === 'drag');
  if (cockpit.playback && isOnTimeline) {
    cockpit.playback.seek(timelineFraction(size.cols, mouse.x) * cockpit.playback.lengthMs);
  } else if (view) {
    onView(cockpit, view, mouse);
  } else if (mouse.action === 'drag' || mouse.action === 'release') {
    select(cockpit, mouse);
  } else {
    onPanes(cockpit, mouse);
  }
}

/** What a program that asked for the mouse is to read, in its own coordinates. Empty for any other. */
export function mouseForPane(cockpit: Cockpit, { raw, mouse }: Key): string {
  const { focus } = cockpit.ui;
  const inside = insideOf(cockpit, focus);
  if (!mouse || !inside || !contains(inside, mouse) || !cockpit.run.pane(focus).inputModes.mouse) return '';
  return raw.replace(/;\d+;\d+/, `;${mouse.x - inside.x + 1};${mouse.y - inside.y + 1}`);
}

function onPanes(cockpit: Cockpit, mouse: Mouse): void {
  const layout = arrangement(cockpit);
  const role = placesOf(layout).find(({ rect }) => contains(rect, mouse))?.role;
  const wheel = WHEEL[mouse.action];
  if (role === undefined) {
    const { rows } = bodySize(cockpit.ui.size);
    const isOnScores = layout.scoreboard ? mouse.x >= layout.panesWidth : mouse.y === BODY_TOP + rows - 1;
    const isInBody = mouse.y >= BODY_TOP && mouse.y < BODY_TOP + rows;
    if (mouse.action === 'press' && isOnScores && isInBody && cockpit.state.turns.length > 0)
      toggleView(cockpit, 'verdicts');
    return;
  }
  if (!wheel && mouse.action !== 'press') return;
  // Taken before the focus moves, which may move the panes.
  const inside = insideOf(cockpit, role);
  if (role !== cockpit.ui.focus) focusPane(cockpit, role);
  if (wheel) scrollPane(cockpit, wheel);
  else if (inside && contains(inside, mouse)) {
    cockpit.set({ pinned: true, selection: null });
    pressedAt.set(cockpit, spotAt(cockpit, inside, mouse));
  }
}

/** Where the button went down. It is a selection only once the mouse has moved. */
const pressedAt = new WeakMap<Cockpit, Spot>();

function select(cockpit: Cockpit, mouse: Mouse): void {
  const { focus, selection, topLine } = cockpit.ui;
  const anchor = pressedAt.get(cockpit);
  const inside = insideOf(cockpit, focus);
  if (mouse.action === 'release') {
    pressedAt.delete(cockpit);
    if (anchor && selection) copySelection(cockpit, selection);
  } else if (anchor && inside) {
    const cursor = spotAt(cockpit, inside, mouse);
    cockpit.set({
      selection: { anchor, cursor, byLine: false },
      topLine: topLine ?? cockpit.run.pane(focus).lineRange.live,
    });
  }
}

function onView(cockpit: Cockpit, view: View, { action, x, y }: Mouse): void {
  const wheel = WHEEL[action];
  if (wheel) scrollView(cockpit, view, wheel);
  const height = bodySize(cockpit.ui.size).rows - 2;
  const row = y - BODY_TOP - 1;
  if (action !== 'press' || row < 0 || row >= height) return;
  const content = viewContent(cockpit, view);
  const { list, listWidth, first, room, stops = [], below = [] } = content;
  if (x <= listWidth + 1 && listWidth > 0) {
    const item = list[firstListed(list, height) + row];
    if (item) chooseListed(cockpit, item);
    return;
  }
  const clicked = first + row - (height - room - below.length);
  const finding = stops.findLastIndex((stop) => stop <= clicked);
  cockpit.set({
    view: view.kind === 'verdicts' && finding !== -1 ? { ...view, finding } : atRow(view, content, clicked),
  });
}

/** A pane's cells, without its border and margin. Null for one that is folded. */
function insideOf(cockpit: Cockpit, role: string): Rect | null {
  const rect = placesOf(arrangement(cockpit)).find((place) => place.role === role)?.rect;
  return rect && rect.rows > 2
    ? { x: rect.x + 2, y: rect.y + 1, cols: rect.cols - 3, rows: rect.rows - 2 }
    : null;
}

function spotAt({ run, ui }: Cockpit, inside: Rect, { x, y }: Mouse): Spot {
  const within = (value: number, count: number): number => Math.max(0, Math.min(count - 1, value));
  const top = ui.topLine ?? run.pane(ui.focus).lineRange.live;
  return { line: top + within(y - inside.y, inside.rows), column: within(x - inside.x, inside.cols) };
}

function contains(rect: Rect, { x, y }: Mouse): boolean {
  return x >= rect.x && x < rect.x + rect.cols && y >= rect.y && y < rect.y + rect.rows;
}
