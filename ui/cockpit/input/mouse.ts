import { focusPane } from '../../actions/panes.ts';
import { copySelection, scrollPane } from '../../actions/scrollback.ts';
import type { Rect } from '../../paint/grid.ts';
import { contains } from '../../paint/placement.ts';
import { mountedClickTargets, mountedReader } from '../../state/mounted.ts';
import { openTask } from '../../state/navigation.ts';
import { showsAllTasks } from '../../state/pane-seats.ts';
import type { Motion } from '../../state/reader.ts';
import { getLiveRun, getPlayback, getRun } from '../../state/run.ts';
import { getUi, type Spot, setUi, uiSlice } from '../../state/ui.ts';
import type { Key, Mouse } from '../../terminal/keys.ts';
import { timelineFraction } from '../chrome/timeline.tsx';
import { arrangement } from '../panes/arrangement.ts';
import { BODY_TOP, bodySize, placesOf } from '../panes/layout.ts';
import { boardRows } from '../panes/task-board.tsx';
import { perform } from './dispatch.ts';

const WHEEL: Partial<Record<Mouse['action'], Motion>> = {
  'wheel-up': { rows: -3 },
  'wheel-down': { rows: 3 },
};

/** Where the button went down. It is a selection only once the mouse has moved. */
const pressed = uiSlice<{ anchor: Spot | null }>({ anchor: null });

/** No click gives a command or answers a question: those take a key. */
export function handleMouse(mouse: Mouse): void {
  const { view, size } = getUi();
  const playback = getPlayback();
  const isOnTimeline = mouse.y === size.rows && (mouse.action === 'press' || mouse.action === 'drag');
  if (playback && isOnTimeline) playback.seek(timelineFraction(size.cols, mouse.x) * playback.lengthMs);
  else if (view) onView(mouse);
  else if (mouse.action === 'drag' || mouse.action === 'release') select(mouse);
  else onPanes(mouse);
}

/** What a program that asked for the mouse is to read, in its own coordinates. Empty for any other. */
export function mouseForPane({ raw, mouse }: Key): string {
  const { focus } = getUi();
  const inside = insideOf(focus);
  if (!mouse || !inside || !contains(inside, mouse) || !getLiveRun().pane(focus).inputModes.mouse) return '';
  return raw.replace(/;\d+;\d+/, `;${mouse.x - inside.x + 1};${mouse.y - inside.y + 1}`);
}

function onView(mouse: Mouse): void {
  const wheel = WHEEL[mouse.action];
  if (wheel) mountedReader()?.scroll(wheel);
  const target =
    mouse.action === 'press' && mountedClickTargets().find(({ rect }) => contains(rect(), mouse));
  if (target) target.onClick(mouse.y - target.rect().y);
}

function onPanes(mouse: Mouse): void {
  const layout = arrangement(getRun(), getUi());
  const role = placesOf(layout).find(({ rect }) => contains(rect, mouse))?.role;
  const wheel = WHEEL[mouse.action];
  if (role === undefined) {
    const { rows } = bodySize(getUi().size);
    const [isQueue, stripTop] = [showsAllTasks(getRun()), BODY_TOP + rows - layout.stripRows];
    const isOnScores = layout.scoreboard
      ? mouse.x >= layout.panesWidth
      : mouse.y > stripTop || (isQueue && mouse.y === stripTop);
    const isInBody = mouse.y >= BODY_TOP && mouse.y < BODY_TOP + rows;
    if (mouse.action !== 'press' || !isOnScores || !isInBody) return;
    if (isQueue) {
      const [top, room] = layout.scoreboard ? [BODY_TOP, rows] : [stripTop, layout.stripRows];
      const row = boardRows(getRun(), room).rows[mouse.y - top];
      if (row) openTask(row.task.id);
      else perform('tasks');
    } else if (getRun().turns.length > 0) perform('verdicts');
    return;
  }
  if (!wheel && mouse.action !== 'press') return;
  // Taken before the focus moves, which may move the panes.
  const inside = insideOf(role);
  if (role !== getUi().focus) focusPane(role);
  if (wheel) scrollPane(wheel);
  else if (inside && contains(inside, mouse)) {
    setUi({ pinned: true, selection: null });
    pressed.set({ anchor: spotAt(inside, mouse) });
  }
}

function select(mouse: Mouse): void {
  const { focus, selection } = getUi();
  const { anchor } = pressed.get();
  const inside = insideOf(focus);
  if (mouse.action === 'release') {
    pressed.set({ anchor: null });
    if (anchor && selection) copySelection(selection);
  } else if (anchor && inside) {
    setUi({ selection: { anchor, cursor: spotAt(inside, mouse), byLine: false }, topLine: firstLineShown() });
  }
}

/** A pane's cells, without its border and margin. Null for one that is folded. */
function insideOf(role: string): Rect | null {
  const rect = placesOf(arrangement(getRun(), getUi())).find((place) => place.role === role)?.rect;
  return rect && rect.rows > 2
    ? { x: rect.x + 2, y: rect.y + 1, cols: rect.cols - 3, rows: rect.rows - 2 }
    : null;
}

function spotAt(inside: Rect, { x, y }: Mouse): Spot {
  const within = (value: number, count: number): number => Math.max(0, Math.min(count - 1, value));
  return {
    line: firstLineShown() + within(y - inside.y, inside.rows),
    column: within(x - inside.x, inside.cols),
  };
}

function firstLineShown(): number {
  const { topLine, focus } = getUi();
  return topLine ?? getLiveRun().pane(focus).lineRange.live;
}
